import csv
import json

from support import EXAMPLES, run

FLU = EXAMPLES / "flu.csv"


def test_save_then_classify(tmp_path):
    saved = tmp_path / "rules.json"
    answer = json.loads(run("rules", FLU, "--save", saved, "--format", "json").stdout)
    assert answer["rules"][0]["text"] == "if temperature = normal then flu = no"
    rows = "temperature;headache;muscle pain\nNormal;;\nwarm;no;yes\n"
    done = run("classify", "-", "--rules", saved, "--format", "jsonl", input=rows)
    first, second, last = map(json.loads, done.stdout.splitlines())
    assert (first["decision"], first["rules"], second["matched"]) == ("no", [1], False)
    assert last == {"complete": True} and "2 rows: 1 unmatched" in done.stderr


def test_table_options_reach_the_training_table(tmp_path):
    (tmp_path / "train.csv").write_text("d,a\n=1+1,p\n\x1b[31m,q\n")
    arguments = "classify", "-", "--train", tmp_path / "train.csv", "-d", "d"
    rows = csv.DictReader(run(*arguments, "--format", "csv", input="a\np\n").stdout.splitlines())
    assert [row["decision"] for row in rows] == ["'=1+1"]
    assert run(*arguments, input="a\nq\n").stdout == "1: \\x1b[31m  (certainty 1.00; by rule 1)\n"


def test_evaluate_loads_nothing_heavy():
    done = run(
        "evaluate", FLU, "--approximate", "--format", "json", env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert {"accuracy", "unmatched", "rules"} <= json.loads(done.stdout).keys()
    assert not {"numba", "pandas", "scipy"} & set(done.stderr.split())


def test_exit_codes():
    assert run("rules", FLU, "--time-limit", "0").returncode == 3
    for arguments in (
        ("rules", FLU, "--exact", "--approximate"),
        ("classify", FLU, "--rules", FLU),
    ):
        done = run(*arguments, "--quiet")
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
