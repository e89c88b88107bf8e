"""A few papers of the kind that people keep, none of which has the words they would type."""

from tests.desk import NOTES

PAPERS = {
    "scan01.txt": "Thank you for renewing your automobile policy. It gives comprehensive cover for "
    "the vehicle and any named driver, against collision, fire and theft. The premium is due.",
    "scan02.txt": "Assured shorthold tenancy agreement. The tenant shall pay the landlord each "
    "month in advance, and shall not sublet the premises. The term is twelve months.",
    "scan03.txt": "Veterinary record for a canine patient, a spaniel. Booster vaccination against "
    "distemper and rabies was given today.",
    "scan04.txt": "Order confirmed: a three-seat couch in grey fabric, with two cushions and a "
    "footstool, for delivery to your living room.",
    "scan05.txt": "Your optician's prescription: mild short sight in both eyes. New lenses and "
    "frames for your spectacles will be ready next week.",
    **NOTES,
}
WANTED = {
    "car insurance": "scan01.txt",
    "lease": "scan02.txt",
    "dog injections": "scan03.txt",
    "sofa": "scan04.txt",
    "glasses": "scan05.txt",
}
GERMAN = (
    "Sehr geehrte Damen und Herren, hiermit kündige ich die Versicherung für mein Auto zum Ende "
    "des Jahres. Bitte bestätigen Sie mir den Eingang dieses Schreibens."
)

_SUBJECTS = "committee council board panel working party secretary treasurer chair".split()
_OBJECTS = "agenda minutes budget timetable report proposal motion schedule review".split()


def minutes(paragraphs, first=0):
    """Dull prose, in which no two paragraphs are the same."""
    return "\n\n".join(
        " ".join(
            f"The {_SUBJECTS[(n + k) % 9]} discussed the {_OBJECTS[n * k % 9]} under item {n}, "
            f"and the {_SUBJECTS[n * k % 7]} agreed to circulate the {_OBJECTS[(n + k) % 8]}."
            for k in range(5)
        )
        for n in range(first, first + paragraphs)
    )
