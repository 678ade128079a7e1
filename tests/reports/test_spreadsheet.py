import csv
import io

import pytest

from grapplewise.reports.spreadsheet import csv_text, write_csv


@pytest.mark.parametrize("text", ["=1+1", "+1", "-Bob", "@SUM(A1)", "  =1+1", "\t1", "\r=1", "\uff1d1"])
def test_text_that_would_run_as_a_formula_stays_text(text):
    assert list(csv.reader(io.StringIO(csv_text([text], [[text]]), newline=""))) == [["'" + text]] * 2


def test_numbers_stay_numbers_and_other_text_is_whole():
    assert csv_text(["a"], [[-1.5, 2, None, True, 'x;=1,"y"']]) == '"a"\r\n-1.5,2,"","true","x;=1,""y"""\r\n'


def test_only_a_file_with_accents_is_marked_for_excel(tmp_path):
    for name, start in (("Myk", b'"'), ("Žofie", b"\xef\xbb\xbf")):
        write_csv(tmp_path / "out.csv", ["name"], [[name]])
        assert (tmp_path / "out.csv").read_bytes().startswith(start)
        assert name in (tmp_path / "out.csv").read_text("utf-8-sig")
