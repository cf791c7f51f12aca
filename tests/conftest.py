import os
from pathlib import Path

import pytest
from hypothesis import settings
from imports import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mirror():
    folder = Path(os.environ.get("DLSTM_DATA_MIRROR") or ROOT.parent / "shared/data")
    if not (folder / "sick").is_dir():
        pytest.skip("needs the corpora: set DLSTM_DATA_MIRROR")
    return folder


@pytest.fixture(scope="session")
def parser():
    from dlstm.text.parsers import SpacyParser

    return SpacyParser("en_core_web_lg")
