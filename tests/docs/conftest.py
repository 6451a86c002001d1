import pytest

from tests.docs.study import stand_in_model, write_study


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return stand_in_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def study(tmp_path, model):
    return write_study(tmp_path, model)
