#include "frame/program.hpp"

int main(int argc, char** argv) { return tamis::cli::run({argv + (argc > 0 ? 1 : 0), argv + argc}); }
