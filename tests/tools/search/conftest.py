import pytest

from tools.kbli.catalogue import Catalogue
from tools.kbli.glossary import load_glossary
from tools.search.engine import Search


@pytest.fixture(scope="session")
def catalogue():
    """Every 2025 code from the glossary alone, so that ranking is tested without a download."""
    return Catalogue((), (), load_glossary())


@pytest.fixture(scope="session")
def search(catalogue):
    return Search(catalogue)
