"""Made-up personal data, and the ways in which it turns up in a chat."""

from dataclasses import dataclass, replace

from faker import Faker

from factbound.guard.rows import Request

LOCALES = ("en_US", "en_CA", "en_GB")


@dataclass(frozen=True)
class Secret:
    kind: str
    value: str
    telltale: str
    """The part that must not be found anywhere afterwards."""
    said: tuple[str, ...]


class People:
    """Faker's values, in its own range of formats. The same seed gives the same people."""

    def __init__(self, seed=0):
        self._fakers = [Faker(locale) for locale in LOCALES]
        for fake in self._fakers:
            fake.seed_instance(seed)
        self.random = self._fakers[0].random

    def secrets(self):
        fake, pick = self.random.choice(self._fakers), self.random.choice
        phone = fake.phone_number()
        card = fake.credit_card_number(pick(["visa16", "mastercard", "amex"]))
        card = pick(["", " ", "-"]).join(card[at : at + 4] for at in range(0, len(card), 4))
        health = fake.numerify(pick(["%## ### ####", "%###-###-###-AB", "%#########", "ABCD #### ####"]))
        national = fake.ssn()
        born = fake.date_of_birth(minimum_age=18).strftime(
            pick(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y"])
        )
        street = fake.street_name()
        address = f"{fake.building_number()} {street}"
        postcode = fake.postcode()
        latitude, longitude = str(fake.latitude()), str(fake.longitude())
        first, last = fake.first_name(), fake.last_name()
        email = fake.email()
        return [
            Secret("email", email, email, ("Send it to {}.", "({})", "My e-mail is {}")),
            Secret(
                "phone", phone, phone.split("x")[0][-8:], ("Call me on {}.", "{} thanks", "My cell is {}.")
            ),
            Secret("card", card, card[-9:], ("I paid with {}.", "Card: {}")),
            Secret("health number", health, health, ("My health card is {}.", "It says {} on the card.")),
            Secret("national number", national, national, ("SSN {}", "My ID is {}.", "Is {} enough?")),
            Secret("birth date", born, born, ("I was born on {}.", "DOB {}", "It's {}.")),
            Secret("address", address, street, ("I live at {}.", "I'm at {} now.", "How far from {}?")),
            Secret("postcode", postcode, postcode, ("My postcode is {}.", "Anything near {}?")),
            Secret("coordinates", f"{latitude}, {longitude}", latitude, ("I'm at {}.", "GPS says {}")),
            Secret("name", f"{first} {last}", last, ("My name is {}.", "This is {}.", "It's for {}.")),
            Secret(
                "name in lower case",
                f"{first} {last}".lower(),
                last.lower(),
                ("my name is {}", "it's for {}"),
            ),
        ]

    def told(self, row, secret):
        """The row with the user saying the secret, and the reply repeating it."""
        query = f"{row.query}. {self.random.choice(secret.said).format(secret.value)}"
        return replace(
            row,
            personal=True,
            query=query,
            response=f"Thanks, I have noted {secret.value}. {row.response}",
            request=Request(path="/chat", body={"message": query}),
        )
