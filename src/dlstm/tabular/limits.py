"""Which sentences are accepted."""

import re

from dlstm.support.errors import DlstmError

MAX_CHARACTERS = 5000  # some 800 words; the longest sentence of SICK has 32
MAX_EXPLAINED_TOKENS = 300  # aligning compares every chunk with every other


def check_length(sentence: str, where: str) -> None:
    if re.search("[\0\ud800-\udfff]", sentence):
        raise DlstmError(f"{where}: the sentence holds bytes that are not text. Give it as UTF-8.")
    if len(sentence) > MAX_CHARACTERS:
        raise DlstmError(
            f"{where}: a sentence of {len(sentence):,} characters is over the limit of {MAX_CHARACTERS:,}. "
            "Split the text into sentences; in a CSV file, also look for an unclosed quote."
        )


def check_explainable(sentence: str, where: str) -> None:
    check_length(sentence, where)
    if (count := len(re.findall(r"\w+|[^\w\s\[\]]", sentence))) > MAX_EXPLAINED_TOKENS:
        raise DlstmError(
            f"{where}: {count} words and punctuation marks are over the limit of "
            f"{MAX_EXPLAINED_TOKENS} for explaining. "
            "Split the text into sentences."
        )
