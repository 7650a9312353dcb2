"""The headings under which class lists and forms name a student, in English, Greek and Danish."""

from fitsheet.tables.cells import Row, fold

_HEADINGS = {
    "id": "id",
    "variant": "variant|variant id|variant number|variant no|paper id|paper number|παραλλαγή|αριθμός παραλλαγής"
    "|κωδικός παραλλαγής|variantnummer",
    "id_number": "ID number|student id|student id number|student number|student no|matriculation number"
    "|registration number|candidate number|exam number|ΑΜ|AM|ΑΕΜ|AEM|αριθμός μητρώου|αρ. μητρώου|μητρώο"
    "|αριθμός ID|κωδικός φοιτητή|ID-nummer|studienummer|studienr|studie-id|eksamensnummer",
    "sis_user_id": "SIS User ID|SIS-bruger-id",
    "sis_login_id": "SIS Login ID|SIS-logon-id|SIS-login-id",
    "username": "username|login|login id|user id|όνομα χρήστη|brugernavn",
    "email": "email|email address|mail|διεύθυνση email|διεύθυνση ηλεκτρονικού ταχυδρομείου|ηλεκτρονικό ταχυδρομείο"
    "|διεύθυνση ηλε. ταχυδρομείου|διεύθυνση ηλ. ταχυδρομείου|mailadresse|e-mailadresse",
    "name": "name|names|full name|student|students|student name|ονοματεπώνυμο|φοιτητής|σπουδαστής|navn|fulde navn"
    "|studerende",
    "first_name": "first name|given name|forename|όνομα|μικρό όνομα|fornavn",
    "last_name": "last name|surname|family name|επώνυμο|επίθετο|efternavn",
    "section": "section|τμήμα|sektion",
}
_ROLES = {fold(heading): role for role, headings in _HEADINGS.items() for heading in headings.split("|")}


def role(heading: str) -> str | None:
    """What a heading says that its column holds: a key of `_HEADINGS`."""
    return _ROLES.get(fold(heading))


def identity_columns(header: Row) -> dict[str, int]:
    """The first column of each role."""
    return {found: at for at, heading in reversed(list(enumerate(header))) if (found := role(heading))}
