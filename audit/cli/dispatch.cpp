#include "audit/cli/dispatch.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <new>

#include "audit/cli/standard_output.h"
#include "audit/version.h"
#include "base/error.h"
#include "base/strings.h"

namespace zaudit {
namespace {

struct Declared {
  const Command* command;
  CLI::App* parser;
  std::vector<CLI::Option*> options;
};

CLI::Option* declare_option(CLI::App& parser, const Option& option) {
  if (option.name.starts_with("--") && option.value.empty()) {
    return parser.add_flag(option.name)->description(option.help);
  }
  CLI::Option* declared = parser.add_option(option.name)->description(full_help(option));
  declared->type_name(option.value)->required(option.required);
  if (option.many) declared->expected(1, -1)->allow_extra_args()->take_all();
  if (!option.choices.empty()) declared->check(CLI::IsMember(option.choices).description(""));
  return declared;
}

/// Finds or makes each group on the way: "plan", then "size", for "plan size zcube".
CLI::App& parser_for(CLI::App& root, const Command& command) {
  CLI::App* parser = &root;
  for (const std::string_view word : split_words(command.name)) {
    const auto known =
        parser->get_subcommands([&](CLI::App* sub) { return sub->get_name() == word; });
    parser->require_subcommand(1);
    const bool on_top = parser == &root;
    parser = known.empty() ? parser->add_subcommand(std::string(word)) : known.front();
    // A sub-command takes its parent's heading unless it is given one.
    parser->group(on_top && !command.job.empty() ? command.job : "Commands");
  }
  parser->require_subcommand(0, 0)->description(command.summary);
  return *parser;
}

void describe_groups(CLI::App& parser) {
  std::vector<std::string> names;
  for (CLI::App* sub : parser.get_subcommands({})) {
    describe_groups(*sub);
    names.push_back(sub->get_name());
  }
  if (parser.get_description().empty()) parser.description(CLI::detail::join(names, " | "));
}

/// CLI11 says only "a subcommand is required" for a mistyped one, and blames the value of a
/// mistyped option first.
std::string usage_error(CLI::App& root, const CLI::ParseError& error) {
  CLI::App* deepest = &root;
  std::string path = root.get_name();
  while (!deepest->get_subcommands().empty()) {
    deepest = deepest->get_subcommands().front();
    path += " " + deepest->get_name();
  }
  std::vector<std::string> known;
  for (const CLI::App* sub : deepest->get_subcommands({})) known.push_back(sub->get_name());
  const bool group = !known.empty();
  for (const CLI::Option* option : deepest->get_options()) {
    if (!group && option->nonpositional()) known.push_back(option->get_name());
  }
  const std::vector<std::string> unread = deepest->remaining();
  std::string message = error.what();
  if (!unread.empty() && (group || (unread.front().starts_with("--") && unread.front() != "--"))) {
    const std::string word = unread.front().substr(0, unread.front().find('='));
    message = fmt::format("there is no {} \"{}\"", group ? "command" : "option", word);
    message += did_you_mean(word, {known.begin(), known.end()});
  }
  return message + "\nSee `" + path + " --help`.";
}

Exit run(const Declared& declared) {
  Arguments arguments;
  for (size_t i = 0; i < declared.options.size(); ++i) {
    arguments.set(declared.command->options[i], declared.options[i]->results());
  }
  WatchedOutput output;
  const Exit status = declared.command->run(arguments);
  output.finish();
  return status;
}

int refuse(const char* program, std::string_view message) {
  std::cerr << program << ": ";
  for (const std::string_view line : split_lines(message)) std::cerr << printable(line) << '\n';
  return static_cast<int>(Exit::unusable);
}

}  // namespace

int dispatch(const char* program, const char* summary, const std::vector<Command>& commands,
             int argc, char** argv) {
  // Both become failed writes, which have a cause to report.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  CLI::App root(summary, program);
  try {
    root.set_version_flag("--version", std::string(program) + " " + version());
    std::vector<Declared> all;
    for (const Command& command : commands) {
      Declared& declared = all.emplace_back(Declared{&command, &parser_for(root, command)});
      for (const Option& option : command.options) {
        declared.options.push_back(declare_option(*declared.parser, option));
      }
      // Scripts pass the common option to every command, also to those that store nothing.
      if (declared.parser->get_option_no_throw("--db") == nullptr) {
        declared.parser->add_option("--db")->group("");
      }
    }
    describe_groups(root);
    if (argc == 1) {
      std::cerr << root.help();
      return static_cast<int>(Exit::unusable);
    }
    root.parse(argc, argv);
    for (const Declared& declared : all) {
      if (declared.parser->parsed()) return static_cast<int>(run(declared));
    }
    return refuse(program, "no command given");
  } catch (const CLI::Success& request) {
    return root.exit(request);
  } catch (const CLI::ParseError& error) {
    return refuse(program, usage_error(root, error));
  } catch (const std::bad_alloc&) {
    return refuse(program, "out of memory");
  } catch (const std::exception& error) {
    return refuse(program, error.what());
  }
}

}  // namespace zaudit
