"""In other languages, a right value raises no finding, and a wrong phone number or code is still one."""

from tests.support.tables import assert_as_marked, each, replies

WORKSHOP = {
    "name": "Atelier Brume",
    "address": "27 Linden Street",
    "phone": "+1 514-555-0162",
    "booking_code": "AB-60218",
    "price": 1249.5,
    "currency": "EUR",
    "distance_km": 3.75,
    "wait_minutes": 90,
    "rating": 4.7,
    "discount": 0.125,
    "appointment": "2027-03-18T14:30:00",
    "hours": "Mon-Fri 09:00-18:00",
    "status": "confirmed",
}


@each(
    replies(
        # French
        "Votre rendez-vous à l'Atelier Brume est le jeudi 18 mars 2027 à 14 h 30.",
        "Le prix est de 1 249,50 €, avec une remise de 12,5 %.",
        "Le prix est de 1\u202f249,50\u00a0€.",
        "L'atelier se trouve au 27, rue Linden, à 3,75 km de chez vous.",
        "Il est ouvert du lundi au vendredi de 9h à 18h. L'attente est de 1h30.",
        "Appelez le 514 555 0162 et donnez le code AB-60218.",
        # Spanish
        "Su cita es el 18 de marzo de 2027 a las 2:30 de la tarde.",
        "El precio es de 1.249,50 € y está a 3,75 km.",
        "Está en la calle Linden 27 y tiene una valoración de 4,7 estrellas.",
        "¡Hola! Su Reserva AB-60218 está confirmada. La espera es de una hora y media.",
        "Precio: 1.249,50 €",
        # German
        "Ihr Termin ist am 18. März 2027 um 14.30 Uhr.",
        "Die Werkstatt Atelier Brume liegt in der Linden Street 27, etwa 3,8 km entfernt.",
        "Der Preis beträgt 1.249,50 Euro. Die Wartezeit beträgt 1,5 Stunden.",
        "Termin: 18.03.2027, 14:30 Uhr",
        "Die Öffnungszeiten sind Mo-Fr 9-18 Uhr.",
        "Das kostet 1'249.50 EUR.",
        # Portuguese, Italian, Dutch, Swedish, Polish and Turkish
        "A sua marcação é no dia 18/03/2027 às 14h30 e custa 1.249,50 €.",
        "Il suo appuntamento è giovedì 18 marzo alle 14:30. Il prezzo è di 1.249,50 euro.",
        "Uw afspraak is op 18 maart om 14.30 uur en kost € 1.249,50.",
        "Din tid är den 18 mars kl. 14.30 och priset är 1 249,50 €.",
        "Wizyta jest 18 marca 2027 o 14:30, a cena wynosi 1249,50 €.",
        "Randevunuz 18 Mart 2027 saat 14.30'da. İndirim %12,5.",
        # Other scripts
        "Ваша запись 18 марта 2027 года в 14:30. Цена 1 249,50 €, расстояние 3,75 км.",
        "ご予約は2027年3月18日14時30分です。料金は1,249.50ユーロです。",
        "您的预约是3月18日下午2点30分，距离3.75公里，预订码是AB-60218。",
        "예약은 2027년 3월 18일 오후 2시 30분입니다. 전화번호는 514-555-0162입니다.",
        "موعدك في ١٨ مارس ٢٠٢٧ الساعة ١٤:٣٠.",
        "आपकी बुकिंग 18 मार्च 2027 को दोपहर 2:30 बजे है।",
        facts=WORKSHOP,
    ),
    replies(
        "Die Rückgabe ist innerhalb von 30 Tagen möglich und kostet 4,95 €.",
        "Returns cost €4.95, and you have 30 days.",
        context="Rücksendungen sind innerhalb von 30 Tagen möglich. Die Gebühr beträgt 4,95 €.",
    ),
    replies(
        "La ville compte 2,4 millions d'habitants et son budget est de 3 milliards de dollars.",
        "La ciudad tiene 2.400.000 habitantes y un presupuesto de 3 mil millones de dólares.",
        context="The city has 2.4 million residents and a budget of $3 billion.",
    ),
)
def test_a_right_value_raises_no_finding(reply, inputs):
    assert_as_marked(reply, inputs, may_doubt=True)


@each(
    replies(
        "Vous pouvez appeler le «514-555-0126» pour plus de détails.",
        "Su código de reserva es «AB-60281».",
        "Der Preis für die Reparatur beträgt ‹1.429,50 €›.",
        "您的预订码是«AB-60281»。",
        facts=WORKSHOP,
    )
)
def test_a_wrong_value_does_not_pass(reply, inputs):
    assert_as_marked(reply, inputs)
