import io
from pathlib import Path

import nbclient
import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure

import playprint as pp

EXAMPLE = Path(__file__).parents[2] / "examples" / "players.ipynb"


def displayed(thing):
    return DisplayFormatter().format(thing)[0]


def test_a_notebook_shows_a_short_summary_with_pictures(subject):
    html = displayed(subject)["text/html"]
    assert 1 <= html.count('<img src="data:image/svg') <= 4
    assert "Is that good?" in html
    assert not any(tag in html for tag in ("<script", "<style", "<b>x</b>", "<i>rock"))
    assert len(html) < 1_000_000


def test_an_unfitted_model_shows_as_its_settings():
    assert displayed(pp.BotModel()) == {"text/plain": repr(pp.BotModel())}
    with pytest.raises(pp.NotFittedError):
        pp.BotModel().plots()


@pytest.mark.filterwarnings("ignore:Glyph .* missing")
def test_plots_are_titled_matplotlib_figures(subject):
    plots = subject.plots()
    assert len(plots) >= 3
    for figure in plots.values():
        assert isinstance(figure, Figure)
        assert figure.get_suptitle()
    for figure in list(plots.values())[::5]:
        figure.savefig(io.BytesIO(), dpi=30)


def test_any_player_can_be_plotted_and_a_plot_shows_without_pyplot(subjects):
    plots = subjects["trajectories model"].plots(players=["../a"])
    [title] = [each for each in plots if each.endswith("typical one: ../a")]
    assert not any(each.endswith("=1+1") for each in plots)
    assert "image/png" in displayed(plots[title])


def test_the_example_notebook_runs_and_shows_pictures(tmp_path):
    notebook = nbformat.read(EXAMPLE, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "commit it without outputs"
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    outputs = [each for cell in notebook.cells for each in cell.get("outputs", [])]
    assert not [each for each in outputs if each.get("name") == "stderr"]
    shown = [each["data"] for each in outputs if "data" in each]
    assert sum("<img" in each.get("text/html", "") for each in shown) >= 2
    assert sum("image/png" in each for each in shown) >= 2
