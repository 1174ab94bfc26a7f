"""The trial sheet is made and reported on without a terminal."""

from quizgen.printing.unsat import unsat_exams
from tests.scanning.classroom import Sitting


def test_the_page_makes_the_trial_sheet_and_reports_on_its_scan(teacher, tmp_path):
    run = teacher.finish(teacher.post("draft/trial"))["run"]
    sheet = Sitting(next(tmp_path.rglob(f"{run}/run.json")).parent, 1)
    sheet.write("1a", "10", "-27", "3/8", "469", "5")
    data = sheet.save(1, tmp_path / "scan.png").read_bytes()
    teacher.get(f"runs/{run}/handouts.zip")
    assert "Scan or type: no scan yet" in teacher.get("runs").text
    batches = f"runs/{run}/scans/batch"
    batch = f"{batches}/{teacher.post(batches).json['batch']}"
    teacher.upload(f"{batch}/0/0", data, "scan.png")
    teacher.finish(teacher.post(f"{batch}/read"))
    page = teacher.get(f"runs/{run}").text
    assert "Black pen: 5 of 5 read right." in page
    assert "Scan or type<small>scanned</small>" in page
    assert "Upload responses" not in page
    assert unsat_exams(teacher.out) == []
