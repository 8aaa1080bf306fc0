"""`factbound.toml` as the source of option defaults: a flag beats the environment, which beats the file."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer

from factbound.guard.config import CONFIG_FILE, read_config
from factbound.guard.errors import ConfigError

# Tables that hold settings rather than options. Their readers validate them.
SETTINGS_TABLES = ("check", "judges")


def _apply_file(context: typer.Context, path: Path | None) -> Path | None:
    config = read_config(path)
    commands = context.find_root().command.commands  # type: ignore[attr-defined]
    options = {name: _options_by_key(command) for name, command in commands.items()}
    any_option = {key: option for found in options.values() for key, option in found.items()}
    where = str(path or CONFIG_FILE)

    tables = {name: config[name] for name in commands if isinstance(config.get(name), dict)}
    shared = {key: value for key, value in config.items() if key not in (*tables, *SETTINGS_TABLES)}
    values = _known(shared, any_option, where)
    own = {name: _known(table, options[name], f"{where}, [{name}]") for name, table in tables.items()}

    command = str(context.info_name)
    if command == "run":
        # `run` reads what `send` reads and writes what `gate` writes.
        values |= {key: value for key, value in own.get("send", {}).items() if key != "output"}
        values |= {key: value for key, value in own.get("gate", {}).items() if key != "input"}
    values |= own.get(command, {})
    context.default_map = {
        option.name: [values[key]] if option.multiple and not isinstance(values[key], list) else values[key]
        for key, option in options[command].items()
        if key in values
    }
    return path


def _options_by_key(command: Any) -> dict[str, Any]:
    return {_key(max(option.opts, key=len)): option for option in command.params}


def _key(name: str) -> str:
    return name.lstrip("-").replace("-", "_")


def _known(table: Mapping[str, Any], options: Mapping[str, Any], where: str) -> dict[str, Any]:
    """Refuse a misspelt key: ignoring `treshold` would gate on the default instead."""
    for key, value in table.items():
        if _key(key) not in options:
            hint = "".join(f" Did you mean {near!r}?" for near in get_close_matches(_key(key), options, n=1))
            raise ConfigError(f"{where}: there is no option {key!r}.{hint}")
        if isinstance(value, bool) and not options[_key(key)].is_flag:
            raise ConfigError(f"{where}: {key} takes a value, not true or false.")
    return {_key(key): value for key, value in table.items()}


ConfigFile = Annotated[
    Path | None,
    typer.Option(
        "--config",
        help=f"Options and check settings. Default: {CONFIG_FILE}, if there is one.",
        is_eager=True,
        callback=_apply_file,
    ),
]
