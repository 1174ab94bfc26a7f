"""A real SMTP server on loopback, which can be told to misbehave."""

import socket
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "open sesame"


class Inbox:
    def __init__(self):
        self.mails, self.logins = [], []
        self.trouble = {}  # by address: a list of what to do the next few times

    def to(self):
        return [address for address, _ in self.mails]

    def _next(self, address, *kinds):
        due = self.trouble.get(address, [])
        return due.pop(0) if due and due[0] in kinds else ""

    async def handle_RCPT(self, server, session, envelope, address, options):
        trouble = self._next(address, "unknown", "busy", "drop before")
        if trouble == "drop before":
            server.transport.abort()
        if trouble:
            return "421 Too many mails" if trouble == "busy" else "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        [address] = envelope.rcpt_tos
        trouble = self._next(address, "too large", "drop after")
        if trouble == "too large":
            return "552 Too large"
        self.mails.append((address, message_from_bytes(envelope.content, policy=policy.default)))
        if trouble:
            server.transport.abort()
        return "250 OK"

    def check(self, server, session, envelope, mechanism, login):
        self.logins.append(login.login.decode())
        return AuthResult(success=login.password.decode() == PASSWORD, handled=False)


@contextmanager
def smtp_server(tls="", trusted_in=None):
    """`tls` is "", "starttls" or "implicit". Its authority is written to the file `trusted_in`."""
    inbox, context = Inbox(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    if tls:
        authority = trustme.CA()
        authority.issue_cert("127.0.0.1").configure_cert(context)
        if trusted_in:
            authority.cert_pem.write_to_path(trusted_in)
    with socket.create_server(("127.0.0.1", 0)) as free:
        inbox.port = free.getsockname()[1]
    how = {"starttls": {"tls_context": context}, "implicit": {"ssl_context": context}}.get(tls, {})
    how |= {"authenticator": inbox.check, "auth_require_tls": False, "ready_timeout": 60}
    controller = Controller(inbox, "127.0.0.1", inbox.port, server_hostname="localhost", **how)
    controller.start()
    inbox.address = f"127.0.0.1:{inbox.port}"
    try:
        yield inbox
    finally:
        controller.stop()
