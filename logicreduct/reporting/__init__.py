"""The report: `survey` fills in `findings`, which `page` turns into HTML."""

from logicreduct.reporting.query import Report, report

__all__ = ["Report", "report"]
