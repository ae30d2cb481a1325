#include <gtest/gtest.h>

#include "support/refusal.hpp"
#include "tamis/io/arena_file.hpp"

namespace tamis::io {
namespace {

std::vector<Vec3> rows_of(const std::string& text) {
  std::vector<Vec3> rows;
  for (const auto& [time, position] : read_track(Source::from_text(text, "track.csv")).samples) {
    rows.emplace_back(time, position.x, position.y);
  }
  return rows;
}

TEST(Track, ReadsTheSameHoweverItWasSaved) {
  const std::vector<Vec3> wanted{{0, 10, 20.5}, {0.5, -1.25, 1234.5}};
  for (const char* text : {
           "time,x,y\n0,10,20.5\n0.5,-1.25,1234.5\n",
           "0,10,20.5\n0.5,-1.25,1234.5",
           "0:00:00,10,20.5\n0:00:00.500,-1.25,1234.5",
           "time;x;y\n00:00,0;10;20,5\n00:00,5;-1,25;1234,5\n",
           "time;x;y\r\n0;10;20,5\r\n0,5;-1,25;1234,5\r\n",
           "\xef\xbb\xbfsep=;\nRat 7, B;;\n\nTime (s);X (cm);Y (cm);\n;;\n0;10;20,5;\n\n0,5;\u22121,25;1.234,5;\n\n",
           "Trial,3\n\"y\",note,\"t\",pos_x\ncm,,s,cm\n\"20,5\",\"a,\nb\",0,10\n\"1234,5\",,\"0,5\",\"-1,25\"\n",
           "# time x y\n0   10 2.05e1\n+.5 -1.25   1234.5\n",
           "Zeit\tBreite\tTiefe\n0\t10\t20.5\n0.5\t-1.25\t1,234.5\n",
           "time,x,y\n0,10,20.5\n0.2,NaN,NaN\n0.3,,\ntime,x,y\n0.5,-1.25,1234.5\n",
           "step,time,agent,x,y,z,heading,region,hit\n0,0,rat,10,0,20.5,0,,\n1,0.5,rat,-1.25,0,1234.5,0,a,wall\n",
       }) {
    EXPECT_EQ(rows_of(text), wanted) << text;
  }
  EXPECT_EQ(rows_of("time,x,y\n1:02:03.5,1,2\n").at(0).x, 3723.5);
}

TEST(Track, RefusesWhatItCannotBeSureOf) {
  const auto refuses = [](const std::string& text, std::initializer_list<std::string_view> words) {
    return test::refuses([&] { rows_of(text); }, words);
  };
  EXPECT_TRUE(refuses("", {"track.csv", "no rows"}));
  EXPECT_TRUE(refuses("time,x,y\n", {"no rows"}));
  EXPECT_TRUE(refuses("time,x,y\n0,abc,1\n1,2,3\n", {"track.csv:2", "x", "abc"}));
  EXPECT_TRUE(refuses("time,x,y\n0,1,1\n1,2\n", {"track.csv:3", "y is missing"}));
  EXPECT_TRUE(refuses("time,x,y\n0,1,inf\n", {"inf"}));
  EXPECT_TRUE(refuses("time,x,y\n1,1,1\n0,2,2\n", {"track.csv:3", "goes back"}));
  EXPECT_TRUE(refuses("time,x,y\n0,5,10,5,20,5\n", {"decimal commas"}));
  EXPECT_TRUE(refuses("time,x,y\n#VALUE!,1,1\n1,2,2\n", {"track.csv:2", "#VALUE!"}));
  for (const char* time : {"02:03", "0:61:00", "1::03", "1.5:02:03"}) {
    EXPECT_TRUE(refuses(std::string("time,x,y\n") + time + ",1,1\n", {"track.csv:2", time}));
  }
  EXPECT_TRUE(refuses("0,1,2,3\n", {"4 values"}));
  EXPECT_TRUE(refuses("time,x,y\n0,\"1,234\",5\n", {"1,234", "thousands"}));
  EXPECT_TRUE(refuses("time;x;y\n0;1,5;2.5\n", {"2.5", "decimal mark"}));
  EXPECT_TRUE(refuses("time,nose_x,nose_y,tail_x,tail_y\n0,1,2,3,4\n", {"more than one", "'x'"}));
}

}  // namespace
}  // namespace tamis::io
