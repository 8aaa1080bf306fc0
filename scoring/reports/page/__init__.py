"""report.html: one file that needs no network. Jinja renders the summary, and report.js the rows."""

from factbound.scoring.reports.page.render import Page

__all__ = ["Page"]
