"""Tables, figures, the papers' claims and their verdicts, the page, and model cards."""

from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")
