"""The self-signed certificate for HTTPS, without which a phone's browser lends no camera.

It is kept for as long as it will do, since each new one brings the browsers' warning back.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from dicelens.files import check_version, write_atomically
from dicelens.home import data_home
from dicelens.web.errors import PageError

VERSION = 1
LIFETIME = timedelta(days=800)  # Apple refuses one of more than 825.
_RENEWED_EARLY = timedelta(days=7)
_CLOCKS_DIFFER = timedelta(days=1)
_MOST_EARLIER_HOSTS = 32
# Readers of PEM pass over any text before the first block.
_HEADING = "dicelens certificate, version "


def lan_certificate(hosts: Sequence[str], now: datetime | None = None) -> Path:
    """A private PEM file with a key and a certificate for these addresses and names.

    The stored one is replaced if it is damaged, near its end, or lacks a host. Its hosts are
    carried over, so a laptop that goes between two networks needs no third certificate.
    """
    path, now = data_home() / "page" / "certificate.pem", now or datetime.now(UTC)
    wanted, earlier = [name for host in hosts if (name := _general_name(host))], []
    with suppress(OSError, ValueError, TypeError, x509.ExtensionNotFound):
        stored = _load(path)
        earlier = list(stored.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
        current = stored.not_valid_before_utc <= now < stored.not_valid_after_utc - _RENEWED_EARLY
        if current and set(wanted) <= set(earlier):
            return path
    names = list(dict.fromkeys([*wanted, *earlier[:_MOST_EARLIER_HOSTS]]))
    write_atomically(path, f"{_HEADING}{VERSION}\n".encode() + _make(names, now), private=True)
    return path


def _load(path: Path) -> x509.Certificate:
    pem = path.read_bytes()
    version = int(pem.partition(b"\n")[0].removeprefix(_HEADING.encode()))
    check_version(path, version, VERSION, PageError, "Or delete it, and a new one is made.")
    certificate = x509.load_pem_x509_certificate(pem)
    if serialization.load_pem_private_key(pem, None).public_key() != certificate.public_key():
        raise ValueError("the key is another certificate's")
    return certificate


def _make(names: Sequence[x509.GeneralName], now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "dicelens")])
    start = now - _CLOCKS_DIFFER
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        # Whoever chooses to trust it for good must not be trusting it to vouch for other sites.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem, unencrypted = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, unencrypted)
    return private + certificate.public_bytes(pem)


def _general_name(host: str) -> x509.GeneralName | None:
    """None for a computer's name that no address bar could hold."""
    with suppress(ValueError):
        return x509.IPAddress(ip_address(host))
    with suppress(ValueError):
        return x509.DNSName(host.encode("idna").decode().lower())
    return None
