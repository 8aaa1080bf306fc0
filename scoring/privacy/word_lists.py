"""The word lists behind personal-data removal."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# A phone or an address of one of these is private. "His number" may well be the doctor's.
OWNERS = "|".join(
    _words("""
    my your patient customer caller user member passenger guest
    wife husband partner son daughter mother father mum mom dad
    """)
)

ROLE_MAILBOXES = frozenset(
    _words("""
    accounts admin admissions appointments benefits billing booking bookings care careers clinic contact
    customerservice enquiries feedback frontdesk hello help helpdesk hr info inquiries intake it legal mail
    no-reply noreply office orders payroll pharmacy press privacy reception referrals reservations returns
    sales security service support team
    """)
)

NOT_NAMES = frozenset(
    _words("""
    a also an and at but can could do dob from has have he i i'd i'll i'm i've im in is it missing misspelled
    misspelt my needed not on or please required she so spelled spelt the to we what where with wrong
    """)
)

STREET_SUFFIXES = _words("""
    alley av ave avenue blvd boulevard broadway causeway cir circle close court cove cres crescent ct dr
    drive esplanade expressway freeway gardens gate green grove heights highway hill hwy lane ln loop mews
    parade parkway path pike pkwy pl place plaza quay rd ridge rise road row sq square st street ter terrace
    trail turnpike way wynd
""")
NOT_BARE_STREETS = _words("""
    jan january feb february mar march apr april may jun june jul july aug august sep sept september oct
    october nov november dec december monday tuesday wednesday thursday friday saturday sunday
""")
STREET_PREFIXES = _words("allée avenue boul boulevard chemin impasse route rue")
DIRECTIONS = _words("east north south west ne nw se sw e n s w")

# "5 minute drive" and "2 days at my place" are not streets.
NOT_STREETS = _words("""
    a am an and are at block blocks but by can day days down for from hour hours hr hrs i if in is it
    kilometers kilometres km meters metres mg mi mile miles min mins minute minutes month months my of on or
    our people per person pm so star stars than that the this times to up was week weeks with year years you
    your
""")

# A person's name that runs into one of these is part of a place's name.
PLACE_WORDS = frozenset(
    _words("""
    ave avenue boulevard care center centre chemist clinic college dental drive general health hospice
    hospital hotel house infirmary institute lane lodge medical memorial pharmacy practice rd restaurant road
    school st street surgery university
    """)
)

NOT_PASSWORDS = frozenset(
    _words("""
    again blank broken case-sensitive correct different empty fine forgotten gone good incorrect invalid long
    lost mandatory none null okay optional reset right safe secret secure short stolen strong unknown valid
    weak wrong
    """)
)

# What follows one of these names a thing, and a report must be able to show which.
REFERENCES = "|".join(
    _words("""
    order booking reservation invoice ticket tracking confirmation shipment parcel return rma po sku item
    product part flight ref reference
    """)
)

US_STATES = "|".join(
    _words("""
    AK AL AR AZ CA CO CT DC DE FL GA HI IA ID IL IN KS KY LA MA MD ME MI MN MO MS MT NC ND NE NH NJ NM NV NY
    OH OK OR PA PR RI SC SD TN TX UT VA VT WA WI WV WY
    """)
)

TITLES = frozenset(_words("da de del der dr jr la le miss mr mrs ms sr st van von"))

YES_OR_NO = frozenset(_words("true false yes no none unknown n/a"))
