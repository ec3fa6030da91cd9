#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <tactus/schema.hpp>

#include "options/config_file.hpp"
#include "options/subcommand.hpp"
#include "options/variables.hpp"
#include "platform/process.hpp"

namespace tactus {
namespace {

std::string spelling_of(const Option& option) { return (option.is_positional() ? "" : "--") + option.name; }

void declare(CLI::App& app, const Subcommand& command) {
  auto& parser = *app.add_subcommand(command.name, command.summary)->footer(command.footer)->allow_extras();
  for (const auto& option : command.options) {
    auto* declared = option.arity == Option::Arity::flag
                         ? parser.add_flag(spelling_of(option))
                         : parser.add_option(spelling_of(option))->type_name(option.placeholder);
    declared->description(option.help + (option.fallback.empty() ? "" : " (" + option.fallback + ")"));
    if (option.arity == Option::Arity::positionals) declared->expected(0, -1)->allow_extra_args();
    if (option.arity != Option::Arity::positional) declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  if (!command.options.empty()) {
    parser.add_option("--config")->type_name("FILE")->description("A TOML file of these options");
  }
}

void refuse_extras(const CLI::App& parser, const Subcommand& command) {
  const auto extras = parser.remaining();
  if (extras.empty()) return;
  const auto given = extras.front().substr(0, extras.front().find('='));
  auto message = command.name + " has no option " + quote(given);
  if (command.options.empty()) throw std::invalid_argument{message + "; it takes none"};
  if (given.starts_with('-')) message += "; did you mean --" + nearest(command.options, given) + "?";
  message += "\nIts options are --config";
  for (const auto& option : command.options) message += ", " + spelling_of(option);
  throw std::invalid_argument{message};
}

// One file may serve every subcommand, so a key is wrong only if none has it.
std::vector<ConfigEntry> read_config(const CLI::App& parser, const std::vector<Subcommand>& commands) {
  const auto* given = parser.get_option_no_throw("--config");
  if (given == nullptr) return {};
  const auto path = given->empty() ? environment("TACTUS_CONFIG") : given->results().back();
  if (path.empty()) return {};

  std::vector<Option> known;
  for (const auto& command : commands) known.insert(known.end(), command.options.begin(), command.options.end());
  auto entries = read_config_file(path);
  for (const auto& entry : entries) {
    if (find_named(known, entry.key)) continue;
    throw std::invalid_argument{entry.place + ": there is no option " + quote(entry.key) + "; did you mean " +
                                nearest(known, entry.key) + "?"};
  }
  return entries;
}

// The strongest source gives the value. An option with many values takes them from all, the strongest last.
void resolve(const Option& option, const CLI::App& parser, const std::vector<ConfigEntry>& config) {
  struct Value {
    std::string source;
    std::string text;
  };
  const bool many = option.takes_many();
  std::vector<Value> values;
  if (!option.fallback.empty()) values.push_back({spelling_of(option), option.fallback});

  if (const auto entry = std::ranges::find(config, option.name, &ConfigEntry::key); entry != config.end()) {
    const auto source = entry->place + ": " + option.name;
    if (option.arity == Option::Arity::list) {
      values.push_back({source, list_names(entry->values, &ConfigEntry::Value::text)});
    } else if (many || entry->values.size() == 1) {
      for (const auto& [text, place] : entry->values) values.push_back({place + ": " + option.name, text});
    } else {
      throw std::invalid_argument{source + " takes one value"};
    }
  }
  const auto variable = variable_of(option.name);
  if (const auto text = environment(variable); !text.empty()) {
    for (const auto& part : many ? CLI::detail::split(text, ',') : std::vector{text})
      values.push_back({variable, part});
  }
  for (const auto& text : parser.get_option(spelling_of(option))->results())
    values.push_back({spelling_of(option), text});

  if (!many && !values.empty()) values = {values.back()};
  for (const auto& [source, text] : values) {
    try {
      option.take(text);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument{source + " " + error.what()};
    }
  }
}

}  // namespace

const Subcommand* read_command_line(const std::vector<Subcommand>& commands, const std::string& version, int argc,
                                    const char* const* argv) {
  CLI::App app{"A tick server for multiplayer games, and the tools around it."};
  app.footer("Every option can also come from TACTUS_OPTION_NAME or --config FILE. Flags win, then the environment.");
  app.set_version_flag("--version", version, "Print the versions of Tactus and of the games, and exit");
  app.allow_extras()->require_subcommand(0, 1)->get_formatter()->column_width(32);
  for (const auto& command : commands) declare(app, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument{error.what()};
  }

  if (const auto extras = app.remaining(); !extras.empty() || app.get_subcommands().empty()) {
    throw std::invalid_argument{(extras.empty() ? "give a command" : "there is no command " + quote(extras.front())) +
                                "; the commands are " + list_names(commands, &Subcommand::name) +
                                ", and each has --help"};
  }
  const auto& parser = *app.get_subcommands().front();
  const auto& command = commands[find_named(commands, parser.get_name()).value()];
  refuse_extras(parser, command);
  const auto config = read_config(parser, commands);
  for (const auto& option : command.options) resolve(option, parser, config);
  warn_of_unknown_variables(commands, command);
  return &command;
}

}  // namespace tactus
