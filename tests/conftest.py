"""Fixtures that every test can use."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of real datasets."""
    if not os.environ.get("UPCONV_DATA"):
        pytest.skip("needs real data: set UPCONV_DATA to the folder that holds the datasets")
    return Path(os.environ["UPCONV_DATA"])
