"""Writes the reference in docs/commands.md from the command's own help: `python -m tests.docs.commands`."""

from collections import defaultdict
from pathlib import Path

import typer

from factbound.replay.cli import app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "<!-- The rest is written by `python -m tests.docs.commands`. -->\n"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def page():
    """Each option once, under the heading that `--help` gives it, with the commands that take it."""
    commands = typer.main.get_command(app).commands
    takers, homes = defaultdict(list), {}
    for name, command in commands.items():
        for option in command.params:
            if entry := option.get_help_record(typer.Context(command)):
                takers[entry].append(name)
                # `run` shows a few options in its first box, outside the box that they belong to.
                homes[entry] = homes.get(entry) or option.rich_help_panel
    panels = defaultdict(dict)
    for entry, names in sorted(takers.items(), key=lambda item: homes[item[0]] is None):
        panels[homes[entry] or "Other"][entry] = names

    summaries = [
        [f"`replay {name}`", " ".join(command.help.split("\n\n")[0].split())]
        for name, command in commands.items()
    ]
    text = "\n## The commands\n\n" + table(["Command", "Does"], summaries)
    for panel, options in panels.items():
        rows = [[f"`{flag}`", ", ".join(names), meaning] for (flag, meaning), names in options.items()]
        text += f"\n## {panel}\n\n" + table(["Option", "Commands", "Meaning"], rows)
    return PAGE.read_text().partition(MARK)[0] + MARK + text


if __name__ == "__main__":
    PAGE.write_text(page())
