"""The word lists behind personal-data removal."""

from factbound.guard.exact.lexicon import entries, load

_STREETS = load("spelling")["streets"]

# A phone or an address of one of these is private. "His number" may well be the doctor's.
OWNERS = "|".join(
    entries("""
    my your patient customer caller user member passenger guest
    wife husband partner son daughter mother father mum mom dad
    """)
)

ROLE_MAILBOXES = frozenset(
    entries("""
    accounts admin admissions appointments benefits billing booking bookings care careers clinic contact
    customerservice enquiries feedback frontdesk hello help helpdesk hr info inquiries intake it legal mail
    no-reply noreply office orders payroll pharmacy press privacy reception referrals reservations returns
    sales security service support team
    """)
)

NOT_NAMES = frozenset(
    entries("""
    a also an and at but can could do dob from has have he i i'd i'll i'm i've im in is it missing misspelled
    misspelt my needed not on or please required she so spelled spelt the to we what where with wrong
    """)
)

# The check's lists, and words that are too common for it to risk. Removing too much costs less here.
STREET_SUFFIXES = entries(
    _STREETS["suffixes"] + " broadway causeway cove gate green heights hill path ridge rise ter"
)
NOT_BARE_STREETS = entries("""
    jan january feb february mar march apr april may jun june jul july aug august sep sept september oct
    october nov november dec december monday tuesday wednesday thursday friday saturday sunday
""")
STREET_PREFIXES = [word for word in entries(_STREETS["prefixes"] + " allée impasse route") if word != "via"]
DIRECTIONS = entries(_STREETS["directions"])
REGIONS = "|".join(code for code in load("spelling")["regions"] if len(code) == 2)

# "5 minute drive" and "2 days at my place" are not streets.
NOT_STREETS = entries("""
    a am an and are at block blocks but by can day days down for from hour hours hr hrs i if in is it
    kilometers kilometres km meters metres mg mi mile miles min mins minute minutes month months my of on or
    our people per person pm so star stars than that the this times to up was week weeks with year years you
    your
""")

# A person's name that runs into one of these is part of a place's name.
PLACE_WORDS = frozenset(
    entries("""
    ave avenue boulevard care center centre chemist clinic college dental drive general health hospice
    hospital hotel house infirmary institute lane lodge medical memorial pharmacy practice rd restaurant road
    school st street surgery university
    """)
)

NOT_PASSWORDS = frozenset(
    entries("""
    again blank broken case-sensitive correct different empty fine forgotten gone good incorrect invalid long
    lost mandatory none null okay optional reset right safe secret secure short stolen strong unknown valid
    weak wrong
    """)
)

# What follows one of these names a thing, and a report must be able to show which.
REFERENCES = "|".join(
    entries("""
    order booking reservation invoice ticket tracking confirmation shipment parcel return rma po sku item
    product part flight ref reference
    """)
)

TITLES = frozenset(entries("da de del der dr jr la le miss mr mrs ms sr st van von"))

YES_OR_NO = frozenset(entries("true false yes no none unknown n/a"))
