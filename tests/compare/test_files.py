"""Files as people save them."""

import csv
import gzip
import io
import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daexact as dx
from tests.compare import twins

CLEAN = "âge,dose\n1,0.5\n2,1.25\n30,-4\n"
BODY = CLEAN.partition("\n")[2]
FRAME = {"âge": [1, 2, 30], "dose": [0.5, 1.25, -4]}
EUROPEAN = str.maketrans(",.", ";,")

VARIANTS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "quoted names": '"âge";"dose"\n' + BODY.replace(",", ";"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.translate(EUROPEAN),
    "decimal commas, no header": BODY.translate(EUROPEAN),
    "quoted decimal commas": 'âge,dose\n1,"0,5"\n2,"1,25"\n30,-4\n',
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed endings": CLEAN.replace("\n", "\r\n", 2),
    "no last newline": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n"),
    "empty cells only": CLEAN + ",\n",
    "title": "Trial\n" + CLEAN,
    "title with a comma": "Trial one, 2024\n\n" + CLEAN,
    "padded title": "Trial;\n" + CLEAN.translate(EUROPEAN),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "header case and spaces": " ÂGE , Dose \n" + BODY,
    "commented header": "# " + CLEAN,
    "column order": "dose,âge\n0.5,1\n1.25,2\n-4,30\n",
    "no header": BODY,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators, no header": BODY.replace("\n", ",\n"),
    "index column": ",âge,dose\n0,1,0.5\n1,2,1.25\n2,30,-4\n",
    "spellings": "âge,dose\n1.0, .50\n+2,125e-2\n3E1,−4.000000000000000000000000\n",
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "rows of tabs": CLEAN.replace("\n", "\n\t \n"),
}


def values(points):
    return [points[row] for row in range(len(points))]


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_gives_the_same_values(write, variant):
    result = dx.compare(target=FRAME, source=write(VARIANTS[variant]))
    assert values(result.source) == [(1, Fraction(1, 2)), (2, Fraction(5, 4)), (30, -4)]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("x\n1,5\n2\n", {}, ["1.5", "2"]),
        ("x\n1,5\n2,5\n", {"decimal": ","}, ["1.5", "2.5"]),
        ("x;y\n1,234;0\n", {"decimal": ","}, ["1.234"]),
        ("x;y\n1,234;0,5\n", {}, ["1.234"]),
        ("x;y\n1,234;0\n", {"decimal": "."}, ["1234"]),
        ("x;y\n1.234,5;0\n12 000;0\n", {"decimal": ","}, ["1234.5", "12000"]),
        ("x y\n1 2\n", {"separator": " "}, ["1"]),
        ("0,1\n5,6\n", {"header": True}, ["5"]),
        (",0\n0,1.5\n1,2\n", {"header": True}, ["0", "1"]),
        ("0,1\n1.5,2.5\n", {"header": False}, ["0", "1.5"]),
        ("2,25\n1,05\n", {"decimal": ","}, ["2.25", "1.05"]),
        ("2,25\n1,05\n", {"separator": ","}, ["2", "1"]),
        ("â\n3\n".encode("cp1252"), {"encoding": "windows-1252"}, ["3"]),
        ("id,tags\n1,a|b|c|d\n2,a|b|c\n3,a|b|c|d\n", {}, ["1", "2", "3"]),
        ("id,tags\n1,a;b;c\n2,a\n3,a;b\n", {}, ["1", "2", "3"]),
        ("id\ttext\n1\ta, b, c\n2\ta, b\n3\ta, b, c\n", {}, ["1", "2", "3"]),
        ("Ward 3\nx\n1\n2\n?\n", {}, ["1", "2"]),
        ("7\n8\n", {}, ["7", "8"]),
        ("?\n8\n", {}, ["8"]),
        ("x\nTRUE\nfalse\n", {}, ["1", "0"]),
        ("体重\n3\n".encode("shift-jis"), {"encoding": "shift-jis"}, ["3"]),
        ('x;note\n1;5" pipe\n2;b\n', {}, ["1", "2"]),
        ('x,note\n1,"a,\nb"\n2,#c\n', {}, ["1", "2"]),
    ],
)
def test_first_column(write, content, options, expected):
    path = write(content)
    result = dx.compare(target=path, source=path, columns=[1], **options)
    assert values(result.target) == list(map(Fraction, expected))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        ("x,y\n", "has no rows of data"),
        ("x;y\n1,234;1\n2,500;2\n", "data row 1: 'x' is '1,234', which is ambiguous"),
        ('x,y\n"1,234",1\n7,2\n', "'1,234', which is ambiguous"),
        ("x;y\n1,5;1\n2,5;1\n1.234;2\n", "'1.234', which is ambiguous"),
        ("x\n1,5\n2,5\n", "one column with decimal commas"),
        ("1 2\n3 4\n", "--separator ' '|--header"),
        ("x,y\n1,2\n3\n4,5\n", "line 3, '3', does not have 2 values"),
        ("x,y\n1,2\n3,4,5\n4,5\n", "line 3, '3,4,5', does not have 2 values"),
        ("1,2\n3,4,5\n6,7,8\n", "line 2, '3,4,5', does not have 2 values"),
        ("x,y\n1,2,3\n4,5,6\n", "title or a header with too few names"),
        ("6o,2\n3,4\n5,6\n", "line 1 has '6o' among numbers"),
        ("6o\n3\n5\n", "line 1 has '6o' among numbers"),
        ("x\n6o\n3\n5\n", "data row 1: 'x' is '6o'"),
        ("x,y\n1,2\n#3,4\n5,6\n", "data row 2: 'x' is '#3'"),
        ("x,y\n1,2\n1_0,4\n5,6\n", "'1_0'"),
        ("x,y\n1,2\n+-1,4\n5,6\n", "'\\+-1'"),
        ("x,y\n1,2\n1e999999999,4\n", "the limit is"),
        ('x,y\n1,2\n"3,4\n5,6\n', "quote"),
        ("x,x\n1,2\n", "several columns called 'x'"),
        ("x,y\n1,\n,2\n", "every row misses a chosen value"),
        (b"PK\x03\x04\0\0", "neither text nor Parquet"),
        (b"PAR1\x15broken", "cannot be read"),
        (CLEAN.encode("cp1252"), "not in the encoding 'utf-8'.*--encoding windows-1252"),
        (b"x,y\n" + b"1,a\n" * 9000 + b"2,\xe9\n", "not in the encoding 'utf-8'"),
        (",0,1\n0,1.5,2\n1,3,4\n", "line 1 may number the columns"),
        ("0,1\n1.5,2\n3,4.5\n", "line 1 may number the columns"),
        ("1,2o,3o\n1,2,3\n4,5,6\n", "line 1 has '2o' among numbers"),
        ("2,25\n1,05\n", "line 2, '1,05', may be one number or two"),
        ("2,25\n-0,5\n", "line 2, '-0,5', may be one number or two"),
    ],
)
def test_a_doubt_gets_a_message_with_its_cause(write, content, message):
    path = write(content)
    with pytest.raises(dx.InvalidInput, match=message) as error:
        dx.compare(target=path, source=path)
    assert str(path) in str(error.value)


def test_points_beside_decimal_commas_may_group_thousands(write):
    path = write("x;y\n1.234;1,5\n2.500;2,5\n999;3\n")
    with pytest.raises(dx.InvalidInput, match=r"'1\.234', which is ambiguous"):
        dx.compare(target=path, source=path, columns="x")
    result = dx.compare(target=path, source=path, columns="x", decimal=",")
    assert values(result.target) == [1234, 2500, 999]


def test_two_whole_numbers_that_could_be_one_get_a_note(write):
    assert "--decimal ','" in str(dx.compare(target=write("1,5\n2,25\n"), source=[[1, 2]]))


def test_compressed_text(write):
    packed = gzip.compress(CLEAN.encode())
    assert dx.compare(target=write(packed, "a.csv.gz"), source=FRAME).hdh == 0
    for broken in (packed[:-12], CLEAN):
        with pytest.raises(dx.InvalidInput, match="cannot be read"):
            dx.compare(target=write(broken, "b.csv.gz"), source=FRAME)


def test_an_unknown_encoding_is_named(write):
    with pytest.raises(dx.InvalidInput, match="'hex' is not an encoding"):
        dx.compare(target=write(CLEAN), source=FRAME, encoding="hex")


@pytest.mark.parametrize("odd", ["?", "", "10", " 1"])
def test_a_wide_file_is_read_as_digits_only_if_it_is_nothing_else(write, odd):
    """Each file is as long as a grid of digits would be."""
    cells = [odd, *(["", "1"] if len(odd) == 2 else ["10", "1"] if not odd else ["0", "1"])]
    path = write(",".join("1" * 40) + "\n" + ",".join([*cells, *"0" * 37]) + "\n")
    assert path.stat().st_size == 160
    result = dx.compare(target=path, source=path, columns=[1])
    assert values(result.target) == ([1] if odd in ("?", "") else [1, int(odd)])


def test_losing_most_rows_names_the_way_out(write):
    path = write("x,y\n1,?\n2,?\n3,1\n")
    assert "Most gaps are in 'y' (4)" in str(dx.compare(target=path, source=path))


def test_a_first_row_of_text_and_gaps_is_not_a_header(write):
    path = write("Al,?\nBo,2\nCy,3\n")
    result = dx.compare(target=path, source=path)
    assert (result.rows, result.rows_left_out) == ((2, 2), (1, 1))


def test_a_long_file_of_quoted_lines(write):
    path = write("x;note\n" + '1;"a\nb,c,d\ne"\n' * 900)
    assert dx.compare(target=path, source=path).rows == (900, 900)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ",;\t|")
def test_every_dialect_of_the_csv_module(write, separator, quoting):
    text, numbers = io.StringIO(), [Fraction(k, 4) for k in range(40)]
    notes = ["plain", "a;b", "a,b", "a|b", '5" pipe'] * 8
    rows = [(float(x), 1, note) for x, note in zip(numbers, notes, strict=True)]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("a x", "y", "z"), *rows])
    result = dx.compare(target=write(text.getvalue()), source={"a x": [1]})
    assert values(result.target) == numbers


def test_a_late_typo_is_reported_with_its_row(write):
    path = write("x,y\n" + "1.5,2\n" * 60_000 + "1.5,2O\n")
    with pytest.raises(dx.InvalidInput, match="data row 60,001: 'y' is '2O'"):
        dx.compare(target=path, source=path)


def test_what_is_left_out_is_named(write):
    gaps = "".join(f"{gap},Bo,1,\n" for gap in ("", "?", "NA", "NaN", "null", "None", " n/a "))
    target = write(f"Ward 3\nx,name,extra,void\n1,Al,1,\n{gaps}")
    result = dx.compare(target=target, source=write("x,name,void\n1,Cy,1\n"))
    assert (result.rows, result.rows_left_out, result.missing) == ((1, 1), (7, 0), {"x": (7, 0)})
    text = str(result)
    for part in ("'name' is text, such as 'Al'", "'extra' is in", "'void' has no", "'Ward 3'"):
        assert part in text


@pytest.mark.parametrize("name", ["a[1]*.csv", "x'; --.csv", "k=1", "b\\[?", "s3:x", "{a,b}"])
def test_odd_names_are_only_names(write, tmp_path, name):
    column = "a\"); DROP TABLE t; --'"
    write("z\n9\n", "a1.csv")
    frame = pl.DataFrame({column: [1, 2]})
    for save in (frame.write_csv, frame.write_parquet):
        with (tmp_path / name).open("wb") as file:
            save(file)
        result = dx.compare(target=tmp_path / name, source=frame, columns=[column])
        assert (result.dh, result.rows) == (0, (2, 2))


def test_a_missing_file_is_bad_input(run, tmp_path):
    for path in (tmp_path / "*.csv", tmp_path):
        result = run("compare", "--target", path, "--source", path)
        assert (result.exit_code, "cannot be read" in result.stderr) == (2, True)


def test_positions_follow_the_targets_header(write):
    target = write("a,b\n1,2\n")
    assert dx.compare(target=target, source=write("b,a\n2,1\n"), columns=["1"]).dh == 0
    assert dx.compare(target=target, source=write("c,d\n1,5\n"), columns=[1]).dh == 0
    with pytest.raises(dx.InvalidInput, match="no name is in both"):
        dx.compare(target=target, source=write("c,d\n1,5\n"))
    with pytest.raises(dx.InvalidInput, match="matched by position"):
        dx.compare(target=target, source=write("1,2,3\n"))


NUMERALS = [
    *("63", "63.0", "6.3e1", "0", "-0.0", "1e-400", "2e-400", "1e400", "4.9e-324", "5e-324"),
    *(str(2**power + step) for power in (53, 63, 64, 80) for step in (-1, 0, 1)),
    *("9007199254740992.0", "-9007199254740993", "9007199254740992.5", "1e23", "10", "1"),
    *("0.1", "1.000000000000000056e-01", "0.10000000000000001", "0.1000000000000000000000001"),
    *("9.999999999999999999", "-9.999999999999999999", "0.30000000000000004", "1.0e+00"),
    *("0.300000000000000040", "0.000012345678901234568", "1.2345678901234568e-05"),
]


@settings(max_examples=40)
@given(data=st.data(), pool=st.lists(st.sampled_from(NUMERALS), min_size=2, max_size=4))
def test_long_numbers_keep_their_order_and_witnesses(tmp_path_factory, data, pool):
    folder, rows = tmp_path_factory.mktemp("long"), []
    for name in "ts":
        cells = data.draw(st.lists(st.sampled_from(pool), min_size=1, max_size=4))
        (folder / name).write_text("\n".join(["x", *cells]))
        rows.append([(Fraction(cell),) for cell in cells])
    result = dx.compare(target=folder / "t", source=folder / "s")
    assert (result.dh, result.hdh) == twins.divergences("stumps", *rows)
    for witness in result.witnesses.values():
        shares = (witness.target_share, witness.source_share)
        assert twins.shares_of(witness.rule, ["x"], *rows) == shares


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (str(2**53), str(2**53 + 1)),
        (str(2**64), str(2**64 + 1)),
        ("0.1", "1.000000000000000056e-01"),
        ("0.1", "0.1000000000000000000000001"),
        ("9.999999999999999999", "10"),
        ("-9007199254740993", "-9007199254740992.5"),
        ("0", "1e-400"),
    ],
)
def test_numbers_that_share_a_float_stay_apart(write, low, high):
    for source in (write(high), [Decimal(high)]):
        result = dx.compare(target=write(low), source=source, hypotheses="thresholds")
        assert (result.dh, result.witnesses["dh"].hypotheses[0]["threshold"]) == (1, Fraction(low))


def test_the_constant_stays_below_a_lowest_value_that_its_threshold_rounds_to(write):
    path = write(f"x,y\n{(lowest := 1234567890123456789 * 10**12)},0\n")
    risks = dx.compare(target=path, source=path, label="y", hypotheses="thresholds").risks
    assert risks.target.hypothesis["threshold"] < lowest


def test_numpys_long_decimals_stay_floats_and_cuts_see_their_exact_values(tmp_path):
    np.savetxt(tmp_path / "t", [0.1, 0.1, 0.7])
    np.savetxt(tmp_path / "s", [0.2, 0.7, 0.7])
    files = {"target": tmp_path / "t", "source": tmp_path / "s"}
    result = dx.compare(**files, hypotheses="thresholds")
    assert result.target.columns[0].dtype == np.float64
    assert result.witnesses["dh"].rule == "column 1 ≤ 0.1000000000000000056"
    assert dx.compare(**files, hypotheses="all").dh == Fraction(2, 3)
    assert dx.compare(**files, hypotheses=dx.Thresholds(cuts=["0.1"])).dh == 0


@pytest.mark.parametrize("word", ["inf", "Inf", "+Infinity", "INF", "∞"])
@pytest.mark.parametrize("other", ["1e308", "1e999", str(2**64 + 1), "0.1234567890123456789"])
def test_an_infinity_is_a_value_at_the_end_of_the_order(write, word, other):
    target = write(f"x\n{word}\n{word}\n-{word.lstrip('+')}\n{other}\n")
    result = dx.compare(target=target, source=write(f"x\n{other}\n"))
    assert (result.dh, result.hdh, result.rows) == (Fraction(1, 2), Fraction(3, 4), (4, 1))
    assert result.to_json()["hdh"] == "3/4"
    assert dx.compare(target=target, source=[np.inf, np.inf, -np.inf, other]).hdh == 0


@pytest.mark.parametrize("name", ["thresholds", "stumps", "intervals", "all"])
def test_infinities_are_described_and_drawn(run, write, tmp_path, name):
    files = ["--target", write("x,y\n-inf,0\n1,0\n"), "--source", write("x,y\ninf,0\n2,1\n")]
    options = ["--class", name, "--label", "y", "--plot", tmp_path / "figure.svg", "--json"]
    assert json.loads(run("compare", *files, *options).stdout)["hdh"] == "1"
