"""`factbound.toml` as the source of option defaults: a flag beats the environment, which beats the file."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from factbound.guard.config import CONFIG_FILE, read_config
from factbound.guard.errors import ConfigError

# Tables that hold settings rather than options. Their readers validate them.
SETTINGS_TABLES = ("check", "judges")

_DECIDING = ("run", "gate", "audit")
_ONE_RUN_ONLY = ("build", "accept", "reject", "only", "everywhere", "decisions")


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
    values = _inherited(command, values, own) | own.get(command, {})
    defaults: dict[str, Any] = {}
    for key, option in options[command].items():
        if key not in values:
            continue
        value = [values[key]] if option.multiple and not isinstance(values[key], list) else values[key]
        # A function is called only if no flag or variable gives the option, and after the flags are read.
        defaults[option.name] = partial(_unless_unsafe, context, where, key, value)
    context.default_map = defaults
    return path


def _inherited(command: str, shared: dict[str, Any], own: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    """What a command takes from the top of the file and from other commands' tables."""
    if command == "run":
        # `run` reads what `send` reads and writes what `gate` writes.
        return (
            shared
            | _without(own.get("send", {}), "output", "dry_run")
            | _without(own.get("gate", {}), "input")
        )
    if command == "send":
        baseline = (shared | own.get("gate", {})).get("baseline")
        return _without(shared, "baseline") | ({"baseline": baseline} if baseline == "recorded" else {})
    # `review` reads results, and the other commands read cases.
    return _without(shared, "input") if command == "review" else shared


def _without(values: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key not in keys}


def _unless_unsafe(context: typer.Context, where: str, key: str, value: Any) -> Any:
    """A file is read on every run, so nothing in it may let a command pass without looking at the build."""
    command, flag = str(context.info_name), f"--{key.replace('_', '-')}"
    danger = None
    if key in _ONE_RUN_ONLY:
        danger = "would apply to every later run too"
    elif command in _DECIDING and key == "dry_run" and str(value).lower() != "false":
        danger = f"would make `replay {command}` exit 0 without scoring anything"
    elif command in _DECIDING and key == "threshold" and value in (0, "0", "0.0"):
        has_baseline = context.params.get("baseline") or "baseline" in (context.default_map or ())
        danger = None if has_baseline else "would pass every build, since there is no baseline"
    elif command in ("gate", "audit") and key == "verdict" and value and "fail" not in value:
        danger = f"would hide the failing replies from `replay {command}`"
    elif command == "run" and key == "resume" and value:
        typer.echo(f"Warning: {where}: `replay run` reuses answers only with {flag} as a flag.", err=True)
        return False
    if danger:
        raise ConfigError(
            f"{where}: {key} {danger}. Remove it, and give {flag} on the command line when you mean it."
        )
    return value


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
