"""report.html: one file that needs no network. Jinja renders the summary, and the scripts the rows."""

from factbound.scoring.reports.page.render import Page

__all__ = ["Page"]
