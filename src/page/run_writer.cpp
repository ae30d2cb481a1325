#include <fmt/core.h>

#include "files/files.hpp"
#include "tamis/io/arena_output.hpp"
#include "tamis/io/json_writer.hpp"
#include "tamis/io/page.hpp"
#include "tamis/io/text.hpp"

namespace tamis::io {
namespace {

/// Builds a CSV file row by row.
class CsvFile {
 public:
  CsvFile(const std::string& path, std::string_view headings) : file(path) { file.write(headings); }

  CsvFile& start(std::uint64_t step) {
    row_ = std::to_string(step);
    return *this;
  }
  CsvFile& number(double value) {
    append_number(row_ += ',', value);
    return *this;
  }
  CsvFile& point(const Vec3& value) { return number(value.x).number(value.y).number(value.z); }
  CsvFile& text(std::string_view value) {
    (row_ += ',') += csv_text(value);
    return *this;
  }
  void end() { file.write(row_ += '\n'); }

  OutputFile file;

 private:
  std::string row_;
};

}  // namespace

struct RunWriter::Files {
  explicit Files(const RunFiles& paths)
      : trajectory(paths[0], "step,time,agent,x,y,z,heading,region,hit\n"),
        events(paths[1], "step,time,event,subject,object\n"),
        camera(paths[2], "step,x,y,z,blocked_by\n"),
        summary_file(paths[3]) {}

  void add_events(const arena::Arena& arena, std::uint64_t step) {
    for (const arena::Event& event : arena.events()) {
      if (event.step != step) continue;
      events.start(step).number(arena::time_of(step, arena.def().dt)).text(name(event.type));
      events.text(event.subject).text(event.object).end();
    }
  }

  void add(const arena::Arena& arena) {
    summary.add(arena);
    const std::uint64_t step = arena.step_count();
    const arena::Layout& layout = arena.layout();
    for (std::size_t index = 0; index < arena.agents().size(); ++index) {
      const arena::Agent& agent = arena.agents()[index];
      regions.clear();
      for (const std::uint32_t region : agent.regions)
        (regions += regions.empty() ? "" : "|") += layout.def.regions[region].id;
      trajectory.start(step).number(arena.time()).text(arena.def().agents[index].id).point(agent.position);
      trajectory.number(agent.heading).text(regions).text(agent.hit).end();
    }
    add_events(arena, step);
    if (const auto view = arena.camera()) {
      camera.start(step).point(view->position).text(view->blocked_by ? layout.pieces[*view->blocked_by].id : "").end();
    }
  }

  void require_step(const arena::Arena& arena, std::uint64_t step) const {
    if (finished) fail("this run's files are already finished");
    if (arena.step_count() == step) return;
    fail(fmt::format("a run is recorded once after every step, but step {} was the last and the arena is at step {}",
                     summary.steps, arena.step_count()));
  }

  CsvFile trajectory, events, camera;
  OutputFile summary_file;
  std::optional<OutputFile> page_file;
  std::optional<RunPage> page;
  arena::Summary summary;
  std::string regions;
  bool finished = false;
};

RunWriter::RunWriter(const arena::Arena& arena, const std::string& folder, std::string title)
    : files_(std::make_unique<Files>(run_files(folder))) {
  files_->add(arena);
  if (check_viewer()) return;
  files_->page_file.emplace(run_files(folder)[4]);
  files_->page.emplace(arena, std::move(title));
}
RunWriter::RunWriter(RunWriter&& other) noexcept = default;
RunWriter& RunWriter::operator=(RunWriter&& other) noexcept = default;
RunWriter::~RunWriter() = default;

const arena::Summary& RunWriter::summary() const { return files_->summary; }

void RunWriter::add(const arena::Arena& arena) {
  files_->require_step(arena, summary().steps + 1);
  files_->add(arena);
  if (files_->page) files_->page->add(arena);
}

void RunWriter::finish(const arena::Arena& arena) {
  Files& files = *files_;
  files.require_step(arena, summary().steps);
  files.summary.add(arena);
  // These can be interrupted, so they come before all that cannot be done twice.
  const std::string summary_text = summary_json(files.summary);
  const std::string html = files.page ? files.page->html() : "";
  files.finished = true;
  files.add_events(arena, arena.step_count() + 1);
  files.summary_file.write(summary_text);
  std::vector all{&files.trajectory.file, &files.events.file, &files.camera.file, &files.summary_file};
  if (files.page) {
    files.page_file->write(html);
    all.push_back(&*files.page_file);
  }
  for (OutputFile* file : all) file->flush();
  for (OutputFile* file : all) file->commit();
}

RunFiles run_files(const std::string& folder) {
  std::error_code ignored;
  if (has_any_extension(folder, {".csv", ".glb", ".htm", ".html", ".json", ".vtp"}) &&
      !std::filesystem::is_directory(to_path(folder), ignored)) {
    fail_at(folder, "a run writes a folder of files, and this is the name of a file");
  }
  RunFiles paths{"trajectory.csv", "events.csv", "camera.csv", "summary.json", "view.html"};
  for (std::string& path : paths) path = to_utf8(to_path(folder) / to_path(path));
  return paths;
}

std::string summary_json(const arena::Summary& summary) {
  OutputText output;
  JsonWriter json(output);
  const auto write_counts = [&](std::string_view key, const auto& counts) {
    json.key(key).begin_object(Layout::line);
    for (const auto& [id, count] : counts) json.field(id, count);
    json.end();
  };
  json.begin_file().field("steps", summary.steps).field("time", summary.time);
  json.field("seed", summary.seed).field("end_reason", summary.end_reason).field("events", summary.events);
  write_counts("counters", summary.counters);
  write_counts("marks", summary.marks);
  json.field("regions", summary.regions).key("agents").begin_list();
  for (const arena::AgentSummary& agent : summary.agents) {
    json.begin_object().field("id", agent.id).field("position", agent.position).field("distance", agent.distance);
    json.field("hits", agent.hits).field("falls", agent.falls);
    write_counts("marks", agent.marks);
    json.key("regions").begin_object();
    for (const arena::RegionVisits& visits : agent.regions) {
      json.key(visits.region).begin_object(Layout::line).field("time", visits.time).field("entries", visits.entries);
      json.field("first_entry", visits.first_entry).end();
    }
    json.end().end();
  }
  json.end().field("not_solid", summary.not_solid).end();
  return std::move(output.text);
}

}  // namespace tamis::io
