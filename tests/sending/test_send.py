import shutil
import zipfile
from email import message_from_bytes, policy

import pytest

from quizgen import QuizgenError, makeup, mark, send
from quizgen.cli import main
from quizgen.sending import mail
from tests.course.classroom import ANN, BOB, ROSTER, ZOE, homework, responses, set_up
from tests.sending.server import PASSWORD, smtp_server

ALL = ["ann@uni.example", "bob@uni.example", "zoe@uni.example"]


@pytest.fixture(scope="module")
def marked_course(tmp_path_factory):
    run = homework(tmp_path_factory.mktemp("course"), "week1")
    mark(run, responses(run, {ANN: 4, BOB: 3, ZOE: 1}))
    return run.parent


@pytest.fixture
def run(marked_course, tmp_path, monkeypatch):
    monkeypatch.delenv(mail.PASSWORD, raising=False)
    return shutil.copytree(marked_course, tmp_path, dirs_exist_ok=True) / "week1"


def mailed(run, inbox, **more):
    sent = send(run, "mail", sender="Sam Roe <sam@uni.example>", smtp=inbox.address, **more)
    return [parcel.status for parcel in sent.parcels]


def test_each_student_is_mailed_their_own_page_once(run, capsys):
    with smtp_server() as inbox:
        command = ["send", str(run), "--to", "mail", "--sender", "sam@uni.example"]
        command += ["--smtp", inbox.address]
        assert main([*command, "--dry-run"]) == 0
        assert "Ann Lee (00417) <ann@uni.example>" in capsys.readouterr().out
        assert inbox.mails == [] and not (run / "sent.jsonl").exists()
        assert main(command) == main(command) == 0
        assert inbox.to() == ALL
        for id, (_, message) in zip((ANN, BOB, ZOE), inbox.mails, strict=True):
            [file] = message.iter_attachments()
            assert file.get_payload(decode=True) == (run / f"marks/feedback/{id}.html").read_bytes()
        assert inbox.mails[2][1]["To"].addresses[0].display_name == "Zoë_Chen"

        mark(run, responses(run, {ANN: 4, BOB: 4, ZOE: 1}))
        assert mailed(run, inbox) == ["sent before", "sent", "sent before"]


@pytest.mark.parametrize(
    ("trouble", "first", "second"),
    [
        (["unknown"], "failed", "sent"),
        (["too large"], "failed", "sent"),
        (["busy"], "sent", "sent before"),
        (["drop before"], "sent", "sent before"),
        (["drop before"] * 2, "failed", "sent"),
        (["drop after"], "unsure", "unsure"),
    ],
)
def test_trouble_with_one_mail_stops_no_other_and_doubles_none(run, trouble, first, second):
    with smtp_server() as inbox:
        inbox.trouble[ALL[1]] = list(trouble)
        assert mailed(run, inbox) == ["sent", first, "sent"]
        assert mailed(run, inbox) == ["sent before", second, "sent before"]
        assert sorted(inbox.to()) == ALL
        assert mailed(run, inbox, again=[BOB]) == ["sent before", "sent", "sent before"]


def test_sending_goes_on_where_it_was_stopped(run):
    def stop(done, total):
        raise KeyboardInterrupt

    with smtp_server() as inbox:
        with pytest.raises(KeyboardInterrupt):
            mailed(run, inbox, progress=stop)
        with (run / "sent.jsonl").open("a") as record:
            record.write('\n{"time": "20')
        assert mailed(run, inbox) == ["sent before", "sent", "sent"]
        assert mailed(run, inbox) == ["sent before"] * 3


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_a_password_goes_over_tls_and_is_not_stored(run, tmp_path, monkeypatch, tls):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv(mail.PASSWORD, PASSWORD)
    with smtp_server(tls, tmp_path / "authority.pem") as inbox:
        monkeypatch.setattr(mail, "TLS_PORT", inbox.port if tls == "implicit" else 465)
        with pytest.raises(QuizgenError, match="refused the password"):
            mailed(run, inbox, password="wrong")
        assert mailed(run, inbox, user="sroe") == ["sent"] * 3
    assert (inbox.logins[0], inbox.logins[-1]) == ("sam@uni.example", "sroe")
    assert not [f for f in run.rglob("*") if f.is_file() and PASSWORD.encode() in f.read_bytes()]


@pytest.mark.parametrize(("tls", "cause"), [("", "no TLS"), ("starttls", "cannot be trusted")])
def test_a_password_goes_to_no_server_that_is_not_verified(run, tls, cause):
    with smtp_server(tls) as inbox, pytest.raises(QuizgenError, match=cause):
        mailed(run, inbox, password=PASSWORD)
    assert inbox.logins == inbox.mails == []


def test_those_who_cannot_be_sent_to_are_named(tmp_path):
    more = "1,No Address,,\n2,Twin One,t@uni.example,\n3,Twin Two,T@uni.example,\n"
    set_up(tmp_path, ROSTER + more + '4,Two Addresses,"a@uni.example, b@uni.example",\n')
    run = homework(tmp_path, "week1")
    file = responses(run, {ANN: 4, BOB: 0} | dict.fromkeys("1234", 4))
    file.write_text(file.read_text().replace(",7\n", ",seven?\n"))
    mark(run, file)
    sent = send(run, "drafts", out=tmp_path / "drafts")
    assert [path.name for path in sent.out.iterdir()] == [f"{ANN}.eml"]
    draft = message_from_bytes((sent.out / f"{ANN}.eml").read_bytes(), policy=policy.default)
    assert (draft["To"], draft["X-Unsent"]) == ("Ann Lee <ann@uni.example>", "1")
    for name in ("Bob Ray", "Zoë", "No Address", "Twin One", "Twin Two", "Two Addresses"):
        assert name in " ".join(sent.warnings)

    (tmp_path / "newer.csv").write_text("id,name,email\n1,No Address,now@uni.example\n")
    send(run, "drafts", out=tmp_path / "drafts", roster=tmp_path / "newer.csv")
    assert b"now@uni.example" in (sent.out / "1.eml").read_bytes()


def test_no_answers_go_out_while_a_make_up_is_unsat_or_the_feedback_is_old(run):
    makeup(run, [ZOE])
    with pytest.raises(QuizgenError, match=r"make-up paper is still to be sat by Zoë"):
        send(run, "drafts")
    papers = send(run, "drafts", what="papers")
    assert papers.parcels[0].files == (run / f"handouts/students/{ANN}.html",)
    mark(run, responses(run, {ZOE: 4}), add=True)
    assert [parcel.status for parcel in send(run, "drafts").parcels] == ["written"] * 3

    by_hand = run / "marks/by-hand.csv"
    by_hand.write_text(f"id,part,points\n{ANN},1a,2\n")
    with pytest.raises(QuizgenError, match="lacks the latest"):
        send(run, "drafts")


def test_moodle_finds_each_file_by_its_participant(run, tmp_path):
    (worksheet := tmp_path / "Grades.csv").write_text(
        "Identifier,Full name,Email address,Status,Grade\n"
        "Participant 702,Zoe Chen,ZOE@uni.example,No submission,\n"
        "Participant 701,Ann Lee,ann@uni.example,Submitted,\n"
        "Participant 703,Bob Ray,another.bob@uni.example,Submitted,\n"
    )
    sent = send(run, "moodle", participants=worksheet)
    with zipfile.ZipFile(sent.out) as archive:
        # As Moodle's is_valid_filename_for_import cuts them.
        found = {tuple(name.split("_", 4)[1:]): archive.read(name) for name in archive.namelist()}
    assert found == {
        (number, "assignsubmission", "file", "feedback.html"): page.read_bytes()
        for number, id in (("701", ANN), ("702", ZOE))
        for page in [run / f"marks/feedback/{id}.html"]
    }
    assert "Bob Ray" in sent.warnings[0]
    with pytest.raises(QuizgenError, match="not a grading worksheet"):
        send(run, "moodle", participants=tmp_path / "class.csv")
    with pytest.raises(QuizgenError, match="left alone"):
        send(run, "moodle", participants=worksheet, out=worksheet)
