"""Writing a student's mail, and handing it to an SMTP server."""

import mimetypes
import re
import smtplib
import ssl
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr

from quizgen.errors import QuizgenError
from quizgen.language import words
from quizgen.sending.parcels import ADDRESS, Contents, Parcel
from quizgen.sending.record import UNSURE, SendingLog
from quizgen.sheet.run import Sheet

PASSWORD = "QUIZGEN_SMTP_PASSWORD"
TLS_PORT = 465  # where TLS starts at once. On any other port it starts with STARTTLS
TIMEOUT = 60  # seconds
CLOSING = 421  # the reply of a server that is ending the connection


def sender_of(text: str) -> Address:
    """Read "sam@uni.example" or "Sam Roe <sam@uni.example>"."""
    name, address = parseaddr(text)
    if not (text.isprintable() and "@" in address and ADDRESS.fullmatch(address)):
        raise QuizgenError(f'The sender "{text[:80]}" is not a mail address.')
    return Address(name, addr_spec=address)


def compose(sheet: Sheet, what: Contents, sender: Address | None, parcel: Parcel) -> EmailMessage:
    """Return one student's mail, in the language of the sheet."""
    _, mail = words(sheet.language).gettext, EmailMessage(SMTP.clone(cte_type="7bit"))
    title = " ".join(": ".join(filter(None, (sheet.course, sheet.title))).split())
    thing = _("Your feedback") if what == "feedback" else _("Your paper")
    mail["Subject"] = f"{thing} – {title}"
    mail["To"] = Address(" ".join(parcel.student.name.split()), addr_spec=parcel.address)
    if sender:
        mail["From"] = sender
    mail["Date"] = formatdate(localtime=True)
    mail["Message-ID"] = make_msgid(domain=sender.domain if sender else "quizgen.invalid")
    greeting = _("Hello {name},").format(name=parcel.student.name)
    said = _("The attached file is for you alone. If it is a web page, open it in a browser.")
    mail.set_content(f"{greeting}\n\n{thing}: {title}\n\n{said}\n")
    for file in parcel.files:
        kind = mimetypes.MimeTypes().guess_type(file.name)[0] or "application/octet-stream"
        main, sub = kind.split("/")
        name = f"{what.removesuffix('s')}-{file.name}"
        mail.add_attachment(file.read_bytes(), maintype=main, subtype=sub, filename=name)
    return mail


@dataclass
class MailServer:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def at(cls, address: str, user: str, password: str) -> "MailServer":
        found = re.fullmatch(r"([\w.-]+|\[[\da-fA-F:]+\])(?::(\d{1,5}))?", address.strip(), re.A)
        if not found or not 0 < int(found[2] or 587) < 2**16:
            raise QuizgenError(
                f'"{address[:80]}" is not a mail server, as in smtp.uni.example:587.'
            )
        return cls(found[1].strip("[]"), int(found[2] or 587), user, password)

    def connect(self) -> smtplib.SMTP:
        """Return a connection that is ready for mail. A password goes only over verified TLS."""
        context, name = ssl.create_default_context(), f"{self.host}:{self.port}"
        link: smtplib.SMTP | None = None
        try:
            if self.port == TLS_PORT:
                link = smtplib.SMTP_SSL(self.host, self.port, timeout=TIMEOUT, context=context)
            link = link or smtplib.SMTP(self.host, self.port, timeout=TIMEOUT)
            link.ehlo_or_helo_if_needed()
            if self.port != TLS_PORT and link.has_extn("starttls"):
                link.starttls(context=context)
                link.ehlo_or_helo_if_needed()
            is_private = isinstance(link.sock, ssl.SSLSocket)
            if not is_private:
                self.warnings.append(f"{name} offers no TLS, so the mail went unencrypted.")
            if is_private and self.password:
                link.login(self.user, self.password)
            if is_private or not self.password:
                return link
            fault = "offers no TLS, so the password was not sent. Try port 587 or 465"
        except smtplib.SMTPAuthenticationError:
            fault = f'refused the password for "{self.user}"'
        except ssl.SSLCertVerificationError as error:
            fault = f"has a certificate that cannot be trusted ({error.verify_message})"
        except UnicodeError:
            fault = "cannot be used with this name, login or password. Use ASCII characters"
        except OSError as error:
            fault = f"cannot be used: {_reason(error)}"
        if link:
            link.close()
        raise QuizgenError(f"The mail server {name} {fault}.", code="mail-server")


def deliver(
    parcels: Sequence[Parcel],
    write: Callable[[Parcel], EmailMessage],
    server: MailServer,
    record: SendingLog,
) -> Generator[Parcel, None, None]:
    """Send each parcel, and yield it with what came of it. A dropped connection is made again."""
    link, fault = server.connect(), ""
    try:
        for parcel in parcels:
            result = replace(parcel, status="failed", reason=fault)
            for _attempt in range(0 if fault else 2):
                try:
                    link = link if link.sock else server.connect()
                except QuizgenError as error:
                    result = replace(result, reason=(fault := error.what.rstrip(".")))
                    break
                result = _hand_over(link, parcel, write(parcel), record)
                if result.status != "failed" or link.sock:
                    break
            record.add(result)
            yield result
    finally:
        with suppress(OSError):
            link.quit()
        link.close()


def _hand_over(
    link: smtplib.SMTP, parcel: Parcel, mail: EmailMessage, record: SendingLog
) -> Parcel:
    """Send one mail. It is first recorded as unsure, so that no break can make it go twice."""
    result = replace(parcel, status="failed")
    try:
        _require(link.mail(mail["From"].addresses[0].addr_spec))
        _require(link.rcpt(parcel.address))
        record.add(result := replace(parcel, status="unsure", reason=UNSURE))
        _require(link.data(mail.as_bytes()))
        return replace(parcel, status="sent")
    except smtplib.SMTPResponseException as error:
        try:
            _require((CLOSING, b"") if error.smtp_code == CLOSING else link.rset())
        except OSError:
            link.close()
        return replace(parcel, status="failed", reason=f"the server refused it: {_reason(error)}")
    except OSError as error:
        link.close()
        return replace(result, reason=result.reason or f"the server broke off: {_reason(error)}")


def _require(reply: tuple[int, bytes]) -> None:
    if not 200 <= reply[0] < 300:
        raise smtplib.SMTPResponseException(*reply)


def _reason(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        said = said.decode(errors="replace") if isinstance(said, bytes) else said
        return " ".join(f"{error.smtp_code} {said[:200]}".split()).rstrip(".")
    return str(error.strerror or error).rstrip(".")
