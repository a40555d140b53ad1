"""The report's page and tables."""

import csv
import os
import shutil

import pytest

from hhcore.analysis import Comparison
from hhcore.analysis.reporting.words import caveats
from hhcore.cli import main
from hhcore.experiments import Experiment, Store, run

MARKUP = "<img src=x onerror=alert(1)> $\\frac$"
FORMULA = "=1+1 & 50%_[x]"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A store, another program's CSV, and the report of both."""
    folder = tmp_path_factory.mktemp("study")
    instances = [f"sat:n=80,m=600,seed={seed}" for seed in range(3)]
    strategies = [
        {"strategy": "tebha", "name": MARKUP},
        {"strategy": lambda search: None, "name": "idle"},
    ]
    experiment = Experiment(instances=instances, strategies=strategies, runs=7, calls=3000)
    run(experiment, folder / "runs.sqlite", jobs=1)
    rows = [f'"{name}",{FORMULA},{200 + number}\n' for name in instances for number in range(7)]
    (folder / "other.csv").write_text("".join(["instance,strategy,objective\n", *rows]))
    (folder / "best.csv").write_text(f'instance,objective\n"{instances[0]}",0\n')
    files = [folder / "runs.sqlite", folder / "other.csv", "--best-known", folder / "best.csv"]
    assert main(["report", *map(str, files), "--output", str(folder / "report")]) == 0
    return folder


def table(folder, key):
    return list(
        csv.reader((folder / "report/tables" / f"{key}.csv").read_text("utf-8").splitlines())
    )


def test_csv_tables_hold_the_figures_and_no_formula(folder):
    assert [row[1:4] for row in table(folder, "ranking")[1:]] == [
        [MARKUP, "1.0", "30.0"],
        ["idle", "2.0", "24.0"],
        [f"'{FORMULA}", "3.0", "18.0"],
    ]
    assert table(folder, "signed-rank")[-1][-1] == "3 / 0 / 0 / 0 / 0"
    assert table(folder, "gaps")[1][-1] == table(folder, "medians")[1][-1] == "203.0"
    shares = [float(row[3]) for row in table(folder, "heuristics") if row[1] == MARKUP]
    assert sum(shares) == pytest.approx(100)
    assert all(int(row[2]) + int(row[3]) == 7 for row in table(folder, "tebha")[1:])


def test_latex_is_escaped(folder):
    text = (folder / "report/tables/ranking.tex").read_text("utf-8")
    assert r"$<$img src=x onerror=alert(1)$>$ \$\textbackslash{}frac\$ & 1 & 30" in text
    assert r"=1+1 \& 50\%\_{[}x{]} & 3 & 18" in text


def test_the_page_in_a_browser(folder):
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    address, events = (folder / "report/index.html").as_uri(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.goto(address)
        assert page.inner_text("h1") == f"{MARKUP} ranks first of 3 strategies on 3 instances."
        assert FORMULA in page.inner_text("#caveats")
        assert page.locator("#ranking td").nth(1).inner_text() == MARKUP
        # The ranks, three instances, the use of heuristics and the partition.
        widths = page.eval_on_selector_all("img", "images => images.map(i => i.naturalWidth)")
        assert [width > 0 for width in widths] == [True] * 6
        assert page.is_hidden("#tests")
        page.click("text=p-values and effect sizes")
        assert page.is_visible("#tests")
        page.set_viewport_size({"width": 400, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
    assert events == [address]


def test_an_export_compares_as_its_store_does(cli, folder, tmp_path):
    store, export = folder / "runs.sqlite", tmp_path / "runs.csv"
    Store(store).export(export)
    assert Comparison(export).friedman() == Comparison(store).friedman()
    shutil.copytree(folder / "report", tmp_path / "report")
    outcome = cli("report", export, "--output", tmp_path / "report", "--reference", "idle")
    assert "ranks first of 2 strategies" in outcome.out
    assert table(tmp_path, "signed-rank")[0] == ["instance", MARKUP]
    assert not (tmp_path / "report/tables/tebha.csv").exists()

    assert cli("report", store, export).refused("rename this one")
    assert cli("report", store, store).refused("hhcore merge")
    assert cli("report", store, "--reference", "nobody").refused("must be one of")
    assert cli("report", store, "--output", export).refused("cannot write")


def test_a_best_known_value_of_the_wrong_sign_is_pointed_out(tmp_path):
    (tmp_path / "runs.csv").write_text("instance,strategy,objective\ng14,a,-3060\ng15,a,-3040\n")
    notes = caveats(Comparison(tmp_path / "runs.csv"), {"g14": 3064, "g15": -3050})
    [note] = [note for note in notes if "sign" in note]
    assert ("g14" in note, "g15" in note) == (True, False)


@pytest.mark.parametrize("name", ["index.html", "tables/gaps.csv", "tables/instances.tex"])
def test_a_file_that_is_no_reports_is_kept(cli, folder, tmp_path, name):
    (tmp_path / "tables").mkdir()
    (tmp_path / name).write_text("my own")
    assert cli("report", folder / "other.csv", "--output", tmp_path).refused(name, "may not be")
    assert (tmp_path / name).read_text() == "my own"


def test_a_report_replaces_an_earlier_one_but_not_its_input(cli, folder, tmp_path):
    shutil.copytree(folder / "report/tables", tmp_path / "tables")
    assert cli("report", folder / "other.csv", "--output", tmp_path).status == 0
    runs = shutil.copy(folder / "other.csv", tmp_path / "tables/objectives.csv")
    assert cli("report", runs, "--output", tmp_path).refused("overwrite the input")
    assert runs.read_text() == (folder / "other.csv").read_text()
