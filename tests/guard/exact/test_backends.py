"""Records as backends send them: the reply gives the value that is meant, and not the one that is stored."""

import json

from tests.support.tables import KnownLimit, assert_as_marked, each, replies


@each(
    replies(
        "Your balance is «$84.50 ≠ $8,450».", "You owe «$84.50 ≠ $85.40».", facts={"balance_cents": 8450}
    ),
    replies(
        "We charged you «$129.99 ≠ $139.99».",
        facts={"object": "charge", "amount": 12999, "currency": "usd"},
    ),
    replies("The total is «£7.25 ≠ £725».", facts={"total": {"amount_minor": 725, "currency": "GBP"}}),
    replies("The toll is «£3.40 ≠ £340».", facts={"tollPence": 340}),
    replies("The campaign cost «$12.50 ≠ $125».", facts={"cost_micros": "12500000", "currency_code": "USD"}),
    replies("It costs «¥4,800 ≠ ¥48».", facts={"amount": 4800, "currency": "jpy"}),
    replies("The refund is «€61.20 ≠ $61.20».", facts={"refund": {"value": "61.20", "currency": "EUR"}}),
    replies("The rent is «$950 ≠ $95,000».", facts={"rent": {"value": 95000, "unit": "cents"}}),
    replies("The spread is «0.35% ≠ 35%».", facts={"spread_bps": 35}),
)
def test_money_in_small_units(reply, inputs):
    assert_as_marked(reply, inputs)


NOON = 1_810_123_200  # 2027-05-12 12:00 UTC


@each(
    *(
        replies("Your licence expires on «May 12, 2027 ≠ May 21, 2027».", facts={"expires_at": stored})
        for stored in (NOON, str(NOON), NOON * 1000, str(NOON * 1000), NOON + 0.25, f"{NOON}.000200")
    ),
    replies("The backup ran at «12:00 UTC ≠ 14:00 UTC».", facts={"ran_at": NOON}),
    replies("It was created on «12 May ≠ 15 May».", facts={"created": {"seconds": NOON, "nanos": 0}}),
    replies("Sunset is at «9 pm ≠ 7 pm».", facts={"sunset": NOON, "timezone": 32400}),
    replies("The lesson starts at «8 am ≠ 10 am».", facts={"start": NOON, "tz": "America/New_York"}),
    replies(
        "It renews on «March 3 ≠ March 9».",
        facts={"renews": "2027-03-03", "expires": "9999-12-31T23:59:59Z", "deleted": "0001-01-01T00:00:00Z"},
    ),
)
def test_epochs(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies(
        "The webinar starts at «9:30 am ≠ 11:30 pm» local time.",
        "The webinar is on «May 13 ≠ May 15».",
        KnownLimit(
            "The webinar starts at 23:30 UTC on May 12.",
            "The date is compared with the local one alone: a doubt.",
        ),
        facts={"starts_at": "2027-05-12T23:30:00Z", "timezone": "Australia/Sydney"},
    ),
    replies(
        "Pickup is at «3:15 pm ≠ 4:15 pm».",
        "Pickup is at «22:15 UTC ≠ 15:15 UTC».",
        "Pickup is at «6:15 pm ≠ 3:15 pm» Eastern.",
        facts={"pickup": "2027-07-02T15:15:00-07:00"},
    ),
    replies(
        "The call is at «2:30 pm ≠ 9:00 am» your time.",
        facts={"call_at": "2027-02-01T09:00:00Z", "utc_offset": "+05:30"},
    ),
    replies(
        "Your table is booked for «7 pm ≠ 8 pm».",
        facts={"venue": {"time_zone": "Europe/Paris"}, "booking": {"time": "2027-01-20T18:00:00Z"}},
    ),
    replies(
        "The meeting starts at «10 am ≠ 11 am».",
        facts={"start": {"dateTime": "2027-03-02T10:00:00", "timeZone": "Europe/London"}},
    ),
)
def test_zones_and_offsets(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies(
        "The parcel weighs «12 lb ≠ 12 kg».",
        "The parcel weighs about «5.4 kg ≠ 8 kg».",
        facts={"weight": 12, "weight_unit": "lb"},
    ),
    replies("The trail is «8 miles ≠ 8 km» long.", facts={"length": {"value": 8, "unit": "mi"}}),
    replies(
        KnownLimit(
            "The greenhouse is at «68°F ≠ 68°C».", "The unit in a nested field is not read, so any passes."
        ),
        KnownLimit("The greenhouse is at 20°C.", "The unit in a nested field is not read: a doubt."),
        "The greenhouse is at ‹25°C›.",
        facts={"state": "68", "attributes": {"unit_of_measurement": "°F", "friendly_name": "Greenhouse"}},
    ),
    replies(
        "The wind is «22 km/h ≠ 22 mph».",
        facts={"current_units": {"wind_speed": "km/h"}, "current": {"wind_speed": 22}},
    ),
    replies("The warranty lasts «18 months ≠ 18 days».", facts={"warranty": 18, "warranty_unit": "months"}),
    replies(
        "Revenue was «$5.2 million ≠ $5,200».",
        facts={"revenue": 5200, "scale": "thousands", "currency": "USD"},
    ),
    replies("The budget is «$38 million ≠ $38 billion».", facts={"budget_usd_millions": 38}),
    replies(
        "Total assets were «$912 million ≠ $912,000».",
        context="Balance sheet (in thousands of dollars)\nTotal assets 912,000\nTotal debt 144,500",
    ),
    replies(
        "Freight revenue was «€2.3 billion ≠ €2.3 million».",
        context="| Segment | Revenue (€ millions) |\n|---|---|\n| Freight | 2,300 |\n| Passenger | 870 |",
    ),
)
def test_a_unit_or_scale_in_a_sibling_or_a_header(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies(
        "It's ‹17°C ≠ 27°C› outside.",
        "It's «62°F ≠ 72°F» outside.",
        facts={"main": {"temp": 289.9, "humidity": 71}},
    ),
    replies(
        "The route is «18.4 km ≠ 184 km».",
        "The drive takes «25 minutes ≠ 40 minutes».",
        "The route is about «11 miles ≠ 18 miles».",
        facts={"distanceMeters": 18400, "duration": "1500s"},
    ),
    replies("The wind speed is «36 km/h ≠ 10 km/h».", facts={"wind_speed_mps": 10}),
    replies("The file is «2.5 GB ≠ 2.5 MB».", facts={"size_bytes": 2_500_000_000}),
    replies("You used «4.2 kWh ≠ 42 kWh».", facts={"energy_wh": 4200}),
    replies("The track lasts «3 minutes ≠ 5 minutes».", facts={"duration_ms": 180_000}),
    replies("The flight takes «2 hours 35 minutes ≠ 3 hours 25 minutes».", facts={"duration": "PT2H35M"}),
    replies("The lamp weighs «1.25 kg ≠ 12.5 kg».", facts={"weight_grams": 1250}),
)
def test_si_units(reply, inputs):
    assert_as_marked(reply, inputs)


REPAIR = json.dumps({"ticket": "RP-5531", "status": "cancelled", "labour_cents": 6000, "parts_cents": 2250})


@each(
    *(
        replies("Labour is «$60 ≠ $22.50».", "Ticket RP-5531 is «cancelled ≠ completed».", **inputs)
        for inputs in (
            {"facts": REPAIR},
            {"facts": {"statusCode": 200, "body": REPAIR}},
            {"facts": {"result": json.dumps({"body": REPAIR})}},
            {"facts": [{"type": "text", "text": f"[{REPAIR}]"}]},
            {"context": [REPAIR]},
        )
    )
)
def test_json_inside_a_string_is_a_record(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies("The alarm is set for «6:45 am ≠ 6:15 am».", facts={"alarm": {"hours": 6, "minutes": 45}}),
    replies(
        "It is due on «9 March 2027 ≠ 3 September 2027».", facts={"due": {"year": 2027, "month": 3, "day": 9}}
    ),
    replies("Your card expires in «August 2029 ≠ June 2029».", facts={"exp_month": 8, "exp_year": 2029}),
    replies(
        "Your guide is «Mara Quist ≠ Mara Holm».",
        facts={"guide": {"first_name": "Mara", "last_name": "Quist"}},
    ),
    replies(
        "It's at «52 Fenwick Road ≠ 25 Fenwick Road».", facts={"house_number": "52", "street": "Fenwick Road"}
    ),
    replies(
        "Call «+44 20 7946 0321 ≠ +44 20 7946 0312».",
        facts={"phone": {"country_code": "44", "number": "2079460321"}},
    ),
    replies(
        "Call «(503) 555-0148 ≠ (503) 555-0184».", facts={"area_code": "503", "phone_number": "555-0148"}
    ),
    replies(
        "It costs «$14.75 ≠ $17.45».",
        facts={"price": {"currencyCode": "USD", "units": "14", "nanos": 750_000_000}},
    ),
    replies("Your flight is «QX 418 ≠ QX 481».", facts={"carrier_code": "QX", "flight_number": "418"}),
    replies("You are in seat «14C ≠ 14F».", facts={"seat": {"row": 14, "letter": "C"}}),
)
def test_a_value_split_over_fields(reply, inputs):
    assert_as_marked(reply, inputs)


MARKDOWN = """| Plan | Monthly price | Storage (GB) | Seats |
|:--|--:|--:|--:|
| Sprout | $8 | 50 | 3 |
| Orchard | $21 | 400 | 12 |"""
HTML = """<table class="plans">
<thead><tr><th>Plan</th><th>Monthly price</th><th>Storage (GB)</th><th>Seats</th></tr></thead>
<tbody><tr><td><b>Sprout</b></td><td>&#36;8</td><td>50</td><td>3</td></tr>
<tr><td><b>Orchard</b></td><td>&#36;21</td><td>400</td><td>12</td></tr></tbody></table>"""
TURNED = """| | Sprout | Orchard |
|---|---|---|
| Monthly price | $8 | $21 |
| Storage | 50 GB | 400 GB |
| Seats | 3 | 12 |"""


@each(
    *(
        replies(
            "Orchard costs «$21 ≠ $8» a month.",
            "The Sprout plan has «50 GB ≠ 400 GB» of storage.",
            "Orchard comes with ‹12 ≠ 3› seats.",
            context=f"Our plans are below.\n\n{table}\n\nPrices include tax.",
        )
        for table in (MARKDOWN, HTML)
    ),
    replies(
        "Orchard costs «$21 ≠ $8» a month.",
        "The Sprout plan has ‹50 GB ≠ 400 GB› of storage.",
        KnownLimit("Orchard comes with «12 ≠ 3» seats.", "A bare count is not bound to its column's plan."),
        context=f"Our plans are below.\n\n{TURNED}\n\nPrices include tax.",
    ),
)
def test_a_table_in_a_passage_is_a_list_of_records(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies("The link expires in ‹2 days ≠ 7 days›.", facts={"expires_in_s": 172800}),
    replies("Trees may be «6 feet ≠ 9 feet» tall.", facts={"max_height_in": 72}),
    replies("The battery reads «12.4 V ≠ 14.2 V».", facts={"battery_mv": 12400}),
    replies("The load is «1.81 kW ≠ 8.11 kW».", facts={"power_w": {"load": 1810}}),
    replies("The setpoint is «36°F ≠ 36°C».", facts={"setpoint": {"value": 36, "unit": "F"}}),
    replies("The volume is «34 m³ ≠ 34 cubic feet».", facts={"volume": {"value": 34, "unit": "m3"}}),
    replies("The voucher is worth «₹250 ≠ ₹2,500».", facts={"voucher_value_paise": 25000}),
    replies("The critics' score is «62% ≠ 72%».", facts={"critic_score": 0.62}),
    replies(
        "It starts at «2 pm ≠ 3 pm».", facts={"starts": "2027-06-15T13:00:00Z", "member_tz": "Europe/London"}
    ),
    replies(
        "The contract is worth ‹£72,000 ≠ $72,000›.", facts={"contract": {"arr": 72000, "currency": "GBP"}}
    ),
    replies("The charge is «AUD 512 ≠ USD 512».", facts={"charge": {"amount": 512, "ccy": "AUD"}}),
    replies("The seat costs $24 «per month ≠ per year».", facts={"cost": 24, "billing_period": "month"}),
    replies(
        "It is open on ‹May 21 ≠ May 29›.", facts={"calendar": {"2027-05-21": "OPEN", "2027-05-22": "BOOKED"}}
    ),
    replies("Slip B-25 is ‹unavailable ≠ available›.", facts={"slip": "B-25", "available": False}),
)
def test_short_units_periods_and_keys_that_are_values(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies(
        "The latest firmware is «3.9.0 ≠ 3.9.2».", facts={"firmware": "3.8.1", "latest_firmware": "3.9.0"}
    ),
    replies("Your ticket is «T-901146 ≠ T-901164».", facts={"ticket": "T-901146"}),
    replies("Permit «HP/26/1472 ≠ HP/26/1427» is valid.", facts={"permit_no": "HP/26/1472"}),
    replies("Enter «31223 ≠ 31232» to unlock it.", facts={"unlock_code": 31223, "dock": 14}),
)
def test_a_code_is_read_by_the_form_of_the_stored_ones(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies("There is no decision yet.", facts={"case": "VAR-26-031", "decision": None}),
    replies("It has ‹no pool›.", facts={"pool": None, "gym": True, "sauna": False}),
    replies("Autopay is ‹turned off ≠ turned on› for your card.", facts={"autopay": {"enabled": False}}),
    replies("The fine is still ‹unpaid›.", facts={"fine": {"amount": 45, "paid": True}}),
    replies("The alarm is not yet acknowledged.", facts={"alarm": {"acknowledged": False}}),
)
def test_nulls_and_switches(reply, inputs):
    assert_as_marked(reply, inputs)
