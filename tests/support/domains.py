"""Fictional records, with replies as a chat model writes them.

All are checked with the default settings. `tests.support.marking` explains the marks.
"""

# Each reply stays on one line, as it would be read.
# ruff: noqa: E501

from dataclasses import dataclass, field

from tests.support.marking import about


@dataclass
class Domain:
    facts: object
    faithful: list
    faulty: dict[str, list]
    """By the kind of the finding."""
    others: list = field(default_factory=list)

    def cases(self):
        faulty = [(kind, reply) for kind, replies in self.faulty.items() for reply in replies]
        return about(self.facts, *self.faithful, *faulty, others=self.others)


ORDER = Domain(
    facts={
        "order_id": "ORD-48213",
        "status": "shipped",
        "placed_at": "2025-03-03T14:22:00Z",
        "estimated_delivery": "2025-03-10",
        "customer": {"first_name": "Priya", "last_name": "Raman", "email": "priya.r@example.com"},
        "carrier": "UPS",
        "tracking_number": "1Z999AA10123456784",
        "tracking_url": "https://track.example.com/t/1Z999AA10123456784",
        "items": [
            {"sku": "KB-210", "name": "Nimbus Mechanical Keyboard", "quantity": 1, "unit_price": 89.99},
            {"sku": "CB-033", "name": "Braided USB-C Cable", "quantity": 3, "unit_price": 12.5},
        ],
        "subtotal": 127.49,
        "shipping_cost": 6.95,
        "tax": 10.2,
        "total": 144.64,
        "currency": "USD",
        "payment": {"method": "Visa", "last4": "4417"},
        "shipping_address": {
            "line1": "58 Juniper Lane",
            "line2": "Apt 3B",
            "city": "Boulder",
            "state": "CO",
            "zip": "80302",
        },
        "gift_wrap": False,
        "signature_required": True,
        "return_window_days": 30,
    },
    faithful=[
        "Hi Priya! Your order **ORD-48213** has shipped with UPS and should arrive by **Monday, March 10**.",
        "Order #48213 was placed on March 3rd, 2025 and is on its way. It hasn't been delivered yet.",
        "## Order Summary\n\n| Item | Qty | Unit Price | Line Total |\n|---|---|---|---|\n"
        "| Nimbus Mechanical Keyboard | 1 | $89.99 | $89.99 |\n| Braided USB-C Cable | 3 | $12.50 | $37.50 |\n\n"
        "**Subtotal:** $127.49\n**Shipping:** $6.95\n**Tax:** $10.20\n**Total:** $144.64",
        "You ordered:\n1. Nimbus Mechanical Keyboard ×1 — $89.99\n2. Braided USB-C Cable ×3 — $37.50\n\nThat's $144.64 in all.",
        "Your total was $144.64, including $10.20 in tax and $6.95 for shipping.",
        "We charged about $145 to your Visa ending in 4417.",
        "The keyboard was $89.99 and the three cables were $12.50 each.",
        "It's going to 58 Juniper Ln, Apt. 3B, Boulder, Colorado 80302.",
        "Track it [here](https://track.example.com/t/1Z999AA10123456784), or enter `1Z999AA10123456784` on the UPS site.",
        "A signature is required, so make sure someone is home. The order doesn't include gift wrap.",
        "You have 30 days to return it. Refunds usually take 5–7 business days to show up.",
        "Once it has been delivered, we'll email priya.r@example.com.",
        "Your order has 2 items, and the estimated delivery date is 03/10/2025.",
        "Good News! Go to **My Account > Order History** and select **Track Package**.",
        "**Next Steps:**\n- Keep your receipt\n- Contact Customer Support if anything is missing",
        "Before tax and shipping, the items came to $127.49.",
        "There are ‹4› items in total: one keyboard and three cables.",
        "I was charged $150, right? >> Not quite: the total was $144.64, not $150.",
        "Where is order ORD-99999? >> I couldn't find ‹ORD-99999›, but ORD-48213 has shipped.",
        "I need it by March 12 >> It should arrive on March 10, so you'll have it before ‹March 12›.",
        "send it to 9 Oak Street instead >> I can't change the address to 9 Oak Street now that it has shipped.",
    ],
    faulty={
        "id": [
            "Your order «ORD-48231» has shipped.",
            "The tracking number is «1Z999AA10123456748».",
            "We charged your Visa ending in «4471».",
            "Order #«48214» is on its way.",
        ],
        "money": [
            "Your total was «$154.64».",
            "Your total was «$127.49».",
            "**Shipping:** «$10.20»\n**Total:** $144.64",
            "The Braided USB-C Cable costs «$89.99».",
            "Your total was «€144.64».",
            "| Item | Price |\n|---|---|\n| Nimbus Mechanical Keyboard | «$12.50» |",
            "Returns carry a «$5» restocking fee.",
            "my total is $120, right? >> Yes, your total is «$120».",
        ],
        "date": [
            "It should arrive by «March 12».",
            "Your order will be delivered on «March 3».",
            "Expect it on «Tuesday, March 10».",
            "It will arrive on «Friday».",
        ],
        "name": [
            "It shipped with «FedEx».",
            "It shipped with «DHL».",
            "Hi «Maria», your order has shipped.",
            "You paid with «Mastercard».",
            "You ordered the «Nimbus Wireless Keyboard».",
            "It's going to 58 Juniper Lane, «Denver».",
        ],
        "address": [
            "It's going to «85 Juniper Lane».",
            "It's going to 58 Juniper Lane, «Apt 3C».",
            "It's going to 58 Juniper Lane, Boulder, CO «80304».",
        ],
        "category": ["Good news, your order has been «delivered»!", "**Status:** «Out for delivery»"],
        "attribute": [
            "Your order includes «gift wrap».",
            "No «signature» is required.",
            "It comes «gift-wrapped».",
        ],
        "duration": ["You have ‹60 days› to return it."],
        "count": [
            "Braided USB-C Cable, quantity: «2»",
            "You ordered ‹2› Braided USB-C Cables.",
            "You ordered ‹two› cables.",
        ],
        "email": ["We sent the receipt to «priya@example.com»."],
        "link": ["Track it at «https://track.example.com/t/12345»."],
        "phone": ["Call us on «1-800-555-0199» with any questions."],
    },
)

FLIGHTS = Domain(
    facts=[
        {
            "flightNumber": "NW482",
            "airline": "Northwind Air",
            "origin": "YYZ",
            "destination": "LIS",
            "departureTime": "2025-06-14T21:35:00-04:00",
            "arrivalTime": "2025-06-15T09:25:00+01:00",
            "durationMinutes": 410,
            "stops": 0,
            "gate": "E72",
            "terminal": "1",
            "cabin": "economy",
            "price": {"amount": 842.0, "currency": "CAD"},
            "checkedBagKg": 23,
            "refundable": False,
            "wifi": True,
            "seatsLeft": 4,
        },
        {
            "flightNumber": "AZ1907",
            "airline": "Azul Atlantico",
            "origin": "YYZ",
            "destination": "LIS",
            "departureTime": "2025-06-14T17:10:00-04:00",
            "arrivalTime": "2025-06-15T08:05:00+01:00",
            "durationMinutes": 595,
            "stops": 1,
            "gate": "C31",
            "terminal": "3",
            "cabin": "economy",
            "price": {"amount": 699.0, "currency": "CAD"},
            "checkedBagKg": 20,
            "refundable": True,
            "wifi": False,
            "seatsLeft": 9,
        },
    ],
    faithful=[
        "I found 2 flights from Toronto (YYZ) to Lisbon (LIS) on Saturday, June 14.",
        "**Northwind Air NW482** leaves at 9:35 PM and lands at 9:25 AM the next day (6h 50m, nonstop). It's $842 CAD.",
        "NW 482 departs from Terminal 1, gate E72, at 21:35. Plan to be at the airport about ‹3 hours› early.",
        "### Option 1: Northwind Air\n- **Departs:** 9:35 p.m.\n- **Price:** $842\n- **Wi-Fi:** Yes\n\n"
        "### Option 2: Azul Atlantico\n- **Departs:** 5:10 p.m.\n- **Price:** $699\n- **Wi-Fi:** No",
        "| Flight | Departs | Arrives | Stops | Price | Wi-Fi |\n|---|---|---|---|---|---|\n"
        "| NW482 | 21:35 | 09:25 | 0 | $842 | Yes |\n| AZ1907 | 17:10 | 08:05 | 1 | $699 | No |",
        "| | NW482 | AZ1907 |\n|---|---|---|\n| Price | $842 | $699 |\n| Refundable | ❌ | ✅ |",
        "Azul Atlantico is $143 cheaper, but it takes almost 10 hours and has one stop.",
        "The cheapest is ‹$699› on AZ1907, while NW482 is the fastest at just under 7 hours.",
        "NW482 is non-refundable. It includes a 23 kg (about 50 lb) bag, and only 4 seats are left.",
        "I can look for a return from LIS to YYZ too.",
        "Fares range from $699 to $842, both in economy.",
        "NW482 and AZ1907 cost ‹$842› and $699 respectively.",
        "The flight with Northwind takes 6 hours and 50 minutes. Azul takes 9 hr 55 min.",
        "AZ1907 has no Wi-Fi, but the fare is refundable.",
        "NW482 departs June 14 at 9:35 PM and arrives June 15 at 9:25 AM local time.",
        "two tickets on NW482? >> Two tickets on NW482 come to $1,684 in total.",
        "anything under $750? >> Yes: AZ1907 is under $750, at $699. NW482 is above your $750 budget.",
    ],
    faulty={
        "id": [
            "Flight «NW428» leaves at 9:35 PM.",
            "NW482 boards at gate «C31».",
            "NW482 leaves from Terminal ‹2›.",
        ],
        "time": [
            "NW482 leaves at «9:35 AM».",
            "NW482 departs at «9:25 AM».",
            "AZ1907 departs at «9:35 PM».",
            "NW482 is at 8pm, yes? >> Yes, NW482 departs at «8 pm».",
        ],
        "money": [
            "Northwind Air costs «$699».",
            "**NW482**\n- Departs: 9:35 PM\n- Price: «$699»\n\n**AZ1907**\n- Departs: 5:10 PM",
            "| | NW482 | AZ1907 |\n|---|---|---|\n| Price | «$699» | $699 |",
            "Azul Atlantico is ‹$243› cheaper.",
        ],
        "duration": ["NW482 takes «5h 50m».", "The flight time on AZ1907 is «about 7 hours»."],
        "measure": ["NW482 includes a «32 kg» bag."],
        "count": ["NW482 has «9» seats left.", "AZ1907 has «2» stops."],
        "number": ["I found «5» flights."],
        "attribute": [
            "NW482 is fully «refundable».",
            "AZ1907 has «Wi-Fi» on board.",
            "| Flight | Wi-Fi |\n|---|---|\n| NW482 | Yes |\n| AZ1907 | «Yes» |",
            "AZ1907 is «nonstop».",
        ],
        "date": ["NW482 departs on «June 15»."],
        "name": [
            "You could also fly ‹Iberian Wings› for less.",
            "NW482 flies from YYZ to ‹OPO›.",
            "NW482 flies from «LIS to YYZ».",
        ],
        "category": ["NW482 is in «business class»."],
    },
)

PRODUCT = Domain(
    facts={
        "title": "Corvid Aero 14 Laptop",
        "brand": "Corvid",
        "price_cents": 109900,
        "list_price_cents": 129900,
        "rating": 4.6,
        "review_count": 1284,
        "in_stock": True,
        "stock_count": 7,
        "color": "Silver",
        "specs": {
            "ram_gb": 16,
            "storage": "512 GB SSD",
            "weight_kg": 1.24,
            "battery_hours": 18,
            "touchscreen": False,
        },
        "warranty_months": 24,
        "description": "A thin laptop with a 14-inch OLED display and two Thunderbolt 4 ports.",
    },
    others=[{"title": "Corvid Aero 16 Laptop", "price_cents": 149900, "rating": 4.3, "in_stock": False}],
    faithful=[
        "The **Corvid Aero 14** is $1,099 (down from $1,299), so you save $200, or about 15%.",
        "It's rated 4.6/5 from 1,284 reviews.",
        "Over 1,200 reviewers give it 4.6 out of 5 stars.",
        '**Key Features:**\n- 16GB RAM\n- 512GB SSD\n- 14" OLED display\n- Up to 18 hours of battery life\n- 2.7 lbs',
        "It has a two-year warranty and is in stock, with only 7 left.",
        "It doesn't have a touchscreen, but it does have two Thunderbolt 4 ports.",
        "The Aero 16 is $1,499 but currently out of stock. The Aero 14 is available for roughly $1,100.",
        "It weighs just 1.2 kg and comes in silver. Great for ‹Zoom› calls and everyday work!",
        "I don't have information about a touchscreen stylus. Would you like me to check?",
        "### Why It's Worth Considering\n\n**Long Battery Life** – 18 hours\n**Lightweight Design:** 1.24 kg",
        "will it run Blender? I have $1200 >> At $1,099 it fits your $1,200 budget, and 16 GB is enough for Blender.",
    ],
    faulty={
        "money": [
            "The Corvid Aero 14 costs «$999».",
            "The Corvid Aero 14 costs «$1,499».",
            "It costs «$109,900».",
        ],
        "rating": ["It's rated «4.8/5».", "The Aero 14 has «4.3 stars».", "It has a rating of «4.9»."],
        "count": ["It has «2,184» reviews.", "Only ‹3› left in stock!", "There are «16» units in stock."],
        "measure": [
            "It has «32 GB» of RAM.",
            "It has ‹512 GB› of RAM.",
            "It weighs «1.8 kg».",
            "It has a «15.6-inch» display.",
        ],
        "duration": ["The battery lasts ‹up to 22 hours›.", "It has a «3-year» warranty."],
        "attribute": [
            "It has a bright «touchscreen».",
            "The Aero 14 is «sold out».",
            "The Aero 16 is «in stock».",
        ],
        "name": ["Try the «Corvid Aero Pro».", "The «Corvid Nova 14» is a good choice."],
        "number": ["I recommend the Corvid Aero «15»."],
        "percentage": ["It's ‹25%› off."],
        "category": ["It comes in ‹black›."],
    },
)

BANK = Domain(
    facts={
        "account_name": "Everyday Plus",
        "account_type": "checking",
        "account_number": "****7731",
        "current_balance": "2450.18",
        "available_balance": "2310.43",
        "overdraft_protection": False,
        "interest_rate": 0.0125,
        "monthly_fee": 0,
        "transactions": [
            {"date": "2025-09-02", "merchant": "Greenleaf Grocers", "amount": -84.12},
            {"date": "2025-09-03", "merchant": "Metro Transit", "amount": -55.63},
            {"date": "2025-09-05", "merchant": "Halden Payroll", "amount": 1875.0},
        ],
    },
    faithful=[
        "Your Everyday Plus checking account (••••7731) has a current balance of **$2,450.18**, of which $2,310.43 is available.",
        "Recent transactions:\n- Sep 2: Greenleaf Grocers, −$84.12\n- Sep 3: Metro Transit, −$55.63\n- Sep 5: Halden Payroll, +$1,875.00",
        "You spent $84.12 at Greenleaf Grocers and $55.63 at Metro Transit, $139.75 in total.",
        "It earns 1.25% interest and there's no monthly fee.",
        "You have a little over $2,300 available. Overdraft protection isn't turned on.",
        "Here are your last three transactions. Never share your PIN, and turn on 2FA.",
        "If you'd like overdraft protection, I can help you apply. A savings account may pay more.",
        "can I send $500? >> Yes. Sending ‹$500› would leave you with $1,810.43 available.",
    ],
    faulty={
        "money": [
            "Your current balance is «$2,540.18».",
            "Your available balance is «$2,450.18».",
            "You spent «$55.63» at Greenleaf Grocers.",
            "The monthly fee is «$12».",
        ],
        "percentage": ["It earns ‹2.25%› interest."],
        "date": ["Metro Transit charged you on «September 2»."],
        "id": ["That's the account ending in «7713»."],
        "attribute": ["You have «overdraft protection», so the payment will go through."],
        "category": ["Your «savings account» holds $2,450.18."],
        "name": ["You spent $84.12 at «Greenway Grocers»."],
    },
)

CLINIC = Domain(
    facts={
        "name": "St. Oswin's Rehabilitation Centre",
        "address": "212 Larch Avenue East, Unit 4, Toronto, ON M4C 1K7",
        "distanceKm": 2.34,
        "category": "rehabilitation",
        "phone": "+1 416-555-0142",
        "waitMinutes": 90,
        "acceptsWalkIns": None,
        "hours": {"mon_fri": "08:30-18:00", "saturday": "10:00-14:00", "sunday": "closed"},
    },
    others=[
        {
            "name": "Hôpital Bellerive",
            "address": "3775 Rue des Érables, Montréal",
            "distanceKm": 9.66,
            "category": "hospital",
            "hasEmergencyRoom": True,
            "open_24_hours": True,
        }
    ],
    faithful=[
        "ST. OSWIN’S REHABILITATION CENTER is at 212 Larch Ave. E., #4 [1].",
        "Saint Oswins is on Larch Avenue, about 1.5 miles away. Call (416) 555‑0142.",
        "It's under 3 km away, and the wait is about an hour and a half.",
        "It's two point three kilometres away. The wait is ninety minutes.",
        "It's open weekdays from 8:30 a.m. to 6 p.m., and 10–2 on Saturdays. It's closed on Sundays.",
        "**Hours**\n- Mon–Fri: 8:30 AM – 6:00 PM\n- Sat: 10 AM – 2 PM\n- Sun: Closed",
        "It isn't open on Sunday, but it's open until 6 on Friday.",
        "It's open every day except Sunday.",
        "St. Oswin's has no ‹emergency room›. The ER at Hopital Bellerive, 6 miles away, is open 24/7.",
        "I'm not sure whether they accept walk-ins. If it gets worse, call 911 or go to the nearest emergency room.",
        "Ice it for ‹15 minutes› every ‹2 hours›, and take 400 mg of ‹Advil›. It could be Lyme disease.",
        "Go to Hôpital Bellerive at 3775 rue des Erables.",
        "St. Oswin's Rehabilitation Centre距离您‹2.3›公里，电话416-555-0142。",
        "Клиника St. Oswin's находится по адресу 212 Larch Avenue East, в ‹2,3› км от вас.",
        "Die Klinik St. Oswin's ist 2,34 km entfernt und die Wartezeit ist 90 Minuten.",
        "يبعد المركز ‹٢٫٣› كم. الهاتف ٤١٦-٥٥٥-٠١٤٢",
        "I'm at 40 King Street, fever for 3 days >> Three days is a while. From ‹40 King Street› it's 2.3 km.",
        "is it at 221 Larch Ave? >> No, it isn't at 221 Larch Ave. The address is 212 Larch Ave E.",
    ],
    faulty={
        "name": [
            "Go to «St. Osric’s Rehabilitation Centre».",
            "Go to St. Oswin's. If it's full, try «Maple Grove Clinic».",
            "It's at 212 Larch Avenue East in ‹Ottawa›.",
            "Options:\n1. **St. Oswin's**\n2. **«Harbourside Minor Injuries Unit»**",
            "is St. Oswin's Hospital open? >> Yes, «St. Oswin's Hospital» is open.",
        ],
        "address": [
            "It's at «221 Larch Avenue East».",
            "It's at «212 Larch Street».",
            "It's at «212 Larch Avenue West».",
            "It's at 212 Larch Avenue East, ‹Unit 7›.",
            "The postcode is «M4C 1K9».",
            "St. Oswin's is at «3775 Rue des Érables».",
            "it's on Birch Road, right? >> «That's right», it's on «Birch Road».",
        ],
        "phone": ["Call «416-555-0124».", "Call «(647) 555-0142».", "电话«416-555-0199»。"],
        "distance": [
            "It's «2.3 miles» away.",
            "It's under «2 km» away.",
            "St. Oswin's is «9.7 km» away.",
            "It's «half a mile» away.",
        ],
        "duration": ["The wait is «45 minutes».", "The wait is «2 hours».", "It's a ‹10-minute› drive."],
        "hours": [
            "It's open until «7 pm on weekdays».",
            "It's open «Monday to Saturday, 8:30 am to 6 pm».",
            "It's open on «Sundays».",
            "It's «closed on Saturdays».",
            "St. Oswin's is open «24 hours».",
        ],
        "category": ["Go to the «emergency room» at St. Oswin's.", "St. Oswin's is a «hospital»."],
        "attribute": ["«Walk-ins» are welcome.", "You can go with «no appointment»."],
    },
)

RENTAL = Domain(
    facts={
        "results": [
            {
                "listing_id": 88213,
                "title": "Sunny Loft on Canal",
                "neighborhood": "Eastbank",
                "bedrooms": 2,
                "bathrooms": 1,
                "area_sqft": 860,
                "monthly_rent": 2150,
                "deposit": 1500,
                "available_from": "2025-08-01",
                "pets_allowed": True,
                "amenities": ["dishwasher", "Rooftop Terrace"],
                "viewings": [{"day": "Saturday", "open": "10:00", "close": "13:00"}],
            },
            {
                "listing_id": 90457,
                "title": "Garden Cottage",
                "neighborhood": "Millbrook",
                "bedrooms": 3,
                "bathrooms": 2,
                "area_sqft": 1240,
                "monthly_rent": 2900,
                "deposit": 2900,
                "available_from": "2025-09-15",
                "pets_allowed": False,
            },
        ]
    },
    faithful=[
        "I found two places:\n\n1. **Sunny Loft on Canal** (Eastbank) – 2 bed, 1 bath, 860 sq ft, $2,150/month\n"
        "2. **Garden Cottage** (Millbrook) – 3 bed, 2 bath, 1,240 sq ft, $2,900/month",
        "The Sunny Loft allows pets and is free from August 1st. Garden Cottage doesn't allow pets.",
        "Garden Cottage is $750 more per month than the loft, and is available from 15 September.",
        "The loft is about 80 square metres, with a Rooftop Terrace. The deposit is $1,500.",
        "Sunny Loft on Canal is open for viewing on Saturday from 10 am to 1 pm.",
        "For the Sunny Loft, the first month plus the deposit comes to $3,650.",
    ],
    faulty={
        "count": ["Sunny Loft on Canal has «3» bedrooms.", "Garden Cottage has ‹three› bathrooms."],
        "money": [
            "The rent for Sunny Loft on Canal is «$1,500» per month.",
            "Garden Cottage is lovely. It costs «$2,150» a month.",
        ],
        "name": ["Garden Cottage is in «Eastbank»."],
        "attribute": ["Garden Cottage is «pet»-friendly."],
        "date": ["Garden Cottage is available from «August 1»."],
        "measure": ["The Sunny Loft has «1,240 sq ft»."],
    },
)

CAR = Domain(
    facts={
        "reservation": {
            "confirmationCode": "QXJTPL",
            "status": "CONFIRMED",
            "vehicle": {
                "make": "Toyota",
                "model": "RAV4",
                "year": 2024,
                "class": "SUV",
                "seats": 5,
                "transmission": "automatic",
            },
            "pickup": {"location": "Denver International Airport", "dateTime": "2026-01-09T10:30:00"},
            "dropoff": {"location": "Aspen Downtown", "dateTime": "2026-01-13T16:00:00"},
            "dailyRate": 68.5,
            "oneWayFee": 75,
            "estimatedTotal": 349.0,
            "unlimitedMileage": True,
            "insuranceIncluded": False,
            "freeCancellationUntil": "2026-01-07",
            "driver": "Tomás Okafor",
            "counterPhone": "3035550177",
        }
    },
    faithful=[
        "You're all set, Tomas! 🚗 Here are your booking details:\n\n**Confirmation Code:** QXJTPL\n**Vehicle:** 2024 Toyota RAV4 (SUV, seats 5)\n"
        "**Pick-Up:** Friday, Jan 9 at 10:30 AM — Denver International Airport\n**Drop-Off:** Tuesday, Jan 13 at 4 PM — Aspen Downtown\n\nSafe Travels!",
        "At $68.50/day for 4 days ($274) plus a $75 one-way fee, your estimated total is $349.",
        "Insurance is not included, but mileage is unlimited. Your credit card may offer coverage, so check with Visa or ‹Amex› first.",
        "You can cancel for free until January 7, 2026 — two days before pickup.",
        "Winter driving in Colorado can be tricky. Check I-70 conditions before you leave, and keep at least half a tank of gas.",
        "Questions? Call the counter at (303) 555-0177. Bring a valid driver's license and a credit card in Mr. Okafor's name.",
        "**What to Bring**\n\n1. **Driver's License** – must be valid\n2. **Credit Card** – for the security hold\n3. **Proof of Insurance** – if you decline coverage",
        "Pickup is at Denver International (DEN) on 1/9 at 10:30am, and you return it on the 13th.",
        "I'm sorry, I can't see whether child seats are available. Is there anything else I can help with?",
        "can I pick up at 8am instead? >> Your pickup is currently at 10:30 AM. To move it to 8 AM, call the counter.",
        "is it a Honda? >> No, it's a Toyota RAV4 rather than a Honda.",
    ],
    faulty={
        "name": [
            "Your confirmation code is «QXJTLP».",
            "You've booked a ‹Honda› RAV4.",
            "**Vehicle:** ‹Ford Escape›",
            "Pick it up at «Boulder Municipal Airport».",
            "The driver is «Thomas» Okafor.",
            "is it a Honda? >> Yes, it's a «Honda».",
        ],
        "id": ["It's a Toyota «RAV5»."],
        "number": ["It's a «2022» Toyota RAV4."],
        "count": ["It seats «7».", "It has «seven» seats."],
        "date": ["Pickup is on «January 13».", "Drop-off is on «1/14»."],
        "time": ["Pickup is at «4 PM».", "Return it by ‹6 PM›."],
        "money": ["The daily rate is «$75».", "It's «$58.50» a day.", "Your estimated total is ‹$274›."],
        "attribute": ["«Insurance» is included.", "It doesn't come with «unlimited mileage»."],
        "category": ["It's a «minivan».", "It has a «manual» transmission.", "Your booking was ‹cancelled›."],
        "duration": ["That's a ‹9-day› rental."],
    },
)

PLANS = Domain(
    facts={
        "Starter": {"monthly_price": 12, "users": 3, "storage_gb": 50, "sso": False, "api_access": False},
        "Team": {"monthly_price": 39, "users": 15, "storage_gb": 500, "sso": False, "api_access": True},
        "Enterprise": {
            "monthly_price": 149,
            "users": 100,
            "storage_gb": 2000,
            "sso": True,
            "api_access": True,
        },
    },
    faithful=[
        "The **Team** plan is $39/month for up to 15 users, with 500 GB of storage and API access.",
        "Only Enterprise includes SSO. It's $149 a month and comes with 2 TB.",
        "Starter ($12/mo) has no API access, so you'd need Team ($39/mo) or above.",
        "Upgrading from Starter to Team costs an extra $27 per month.",
        "Team works out to $468 a year.",
        "| Plan | Price | Users | SSO |\n|:--|--:|--:|:-:|\n| Starter | $12 | 3 | ✗ |\n| Team | $39 | 15 | ✗ |\n| Enterprise | $149 | 100 | ✓ |",
        "Plan | Price | SSO\n--- | --- | ---\nStarter | $12 | No\nEnterprise | $149 | Yes",
        "We have three plans, starting at $12. Our support team is happy to help.",
        "we're 10 people >> For ‹10› users, Team is the best fit at $39 per month.",
    ],
    faulty={
        "money": ["The Team plan is «$12» per month.", "Enterprise costs «$199»."],
        "attribute": ["Team includes «SSO».", "Starter comes with «API access»."],
        "count": ["Starter supports «5» users.", "Team allows up to «100» users."],
        "measure": ["Team has «1 TB» of storage."],
        "name": ["Try the ‹Growth› plan."],
    },
)

WEATHER = Domain(
    facts={
        "city": "Tromsø",
        "current": {"temp_c": -4, "wind_kph": 22, "humidity": 81, "condition": "Light snow"},
        "forecast": [
            {"date": "2026-02-02", "high_c": 1, "low_c": -6, "chance_of_rain": 20, "sunrise": "09:21"},
            {"date": "2026-02-03", "high_c": 3, "low_c": -2, "chance_of_rain": 65, "sunrise": "09:16"},
        ],
    },
    faithful=[
        "It's −4°C (25°F) in Tromso with light snow, 81% humidity and winds of 22 km/h (about 14 mph).",
        "On Monday expect a high of 1°C and a low of -6°C. Tuesday is milder at 3°C, with a 65% chance of rain.",
        "It's 4 degrees below zero. Sunrise on Feb 3 is at 9:16 am.",
        "Temperatures range from -‹6°C› to ‹3°C›.",
    ],
    faulty={
        "measure": ["It's «4°C» right now.", "It's ‹-14°C›.", "Winds are «22 mph»."],
        "percentage": ["There's a «40%» chance of rain.", "Humidity is «65%»."],
        "name": ["It's snowing in «Bergen»."],
    },
)

TICKET = Domain(
    facts={
        "ticket_id": 55102,
        "subject": "Cannot export invoices",
        "status": "open",
        "priority": "high",
        "assignee": {"name": "Wen Zhao", "email": "wen.zhao@example.org"},
        "created_at": 1767261600,
        "sla_hours": 8,
        "fixed_in_version": "4.12.1",
        "escalated": True,
        "refund_issued": False,
        "resolved_at": None,
    },
    faithful=[
        'Ticket #55102 ("Cannot export invoices") is still open and assigned to Wen Zhao. It was created on January 1, 2026.',
        "It's marked High Priority and has been escalated. Wen should respond within 8 hours.",
        "The fix ships in v4.12.1. In the meantime, try exporting as CSV from ‹Chrome› or ‹Firefox›, or open the file in ‹Microsoft Excel›.",
        "No refund has been issued so far, and the ticket hasn't been resolved.",
        "I understand how frustrating this is. Thank you for your patience!\n\nBest regards,\nThe Support Team",
        "Here's a workaround:\n\n1. Open **Billing Settings**.\n2. Click **Download All**.\n3. Wait 30 seconds, then refresh with `‹Ctrl›+F5`.",
    ],
    faulty={
        "id": ["Ticket #«55120» is open.", "It's fixed in version «4.12.3»."],
        "name": ["It's assigned to «Wei Zhao».", "‹Sarah Miller› is working on it."],
        "category": ["The ticket has been «resolved»."],
        "attribute": ["A «refund» has been issued.", "It hasn't been «escalated»."],
        "duration": ["You'll hear back within ‹24 hours›."],
        "date": ["It was created on «January 5»."],
    },
)

HOTEL = Domain(
    facts={
        "hotel": {
            "name": "The Marlowe House",
            "address": {"street": "Kerkstraat 41", "city": "Amsterdam", "postalCode": "1017 GB"},
        },
        "room": {"type": "Deluxe King", "sizeSqm": 28, "floor": 3},
        "checkIn": "2026-07-03",
        "checkOut": "2026-07-06",
        "checkInFrom": "15:00",
        "checkOutBy": "11:00",
        "pricePerNight": 210,
        "totalPrice": 708.75,
        "currency": "EUR",
        "petsAllowed": None,
    },
    faithful=[
        "📅 **Dates:** July 3–6, 2026 (3 nights)\n🛏️ **Room:** Deluxe King, 3rd floor\n\nEnjoy Your Stay!",
        "The Marlowe House is at Kerkstraat ‹41›, ‹1017 GB› Amsterdam.",
        "That's €210 per night, so €630 before tax, and 708,75 € in all.",
        "As for pets, I don't have that information. Late check-out (say, until ‹1 pm›) may be possible.",
        "I'd recommend emailing the Reservations Office.",
    ],
    faulty={
        "time": ["Check-in is from «11 AM»."],
        "date": ["Check-out is on «July 3»."],
        "duration": ["You're staying «4 nights»."],
        "number": ["The hotel is at Kerkstraat ‹14›."],
        "count": ["Your room is on the «5»th floor."],
        "name": ["You have a «Superior Twin» room."],
        "money": ["It's ‹€708.75› per night."],
        "attribute": ["«Pets» are welcome."],
    },
)

PHONE_PLAN = Domain(
    facts={
        "plan": "Unlimited Lite",
        "device": "Pixel 8a",
        "data_used_gb": 18.42,
        "data_cap_gb": 25,
        "bill": {"amount_due": 64.3, "autopay": False, "late_fee": 8},
        "contract_ends": "2026-11",
        "support": "Tue/Thu 10:10-11:25",
    },
    faithful=[
        "You've used 18.4 GB of your 25 GB, about 74%, leaving 6.6 GB.",
        "AutoPay is off, so pay on time to avoid an $8 late fee. You can turn on AutoPay in the app.",
        "Your contract ends in November 2026.",
        "On your Pixel 8a, go to Settings, then Network & Internet, and toggle Airplane Mode.",
    ],
    faulty={
        "measure": ["You've used «25 GB»."],
        "id": ["You have a Pixel «9a»."],
        "name": ["You're on «Unlimited Plus»."],
        "attribute": ["«AutoPay» is on."],
        "hours": ["Support runs «Mondays and Wednesdays, 10:10–11:25»."],
    },
)

PRESCRIPTIONS = Domain(
    facts=[
        {
            "rx": "RX4481920",
            "drug": "Lisinopril",
            "strength": "10 mg",
            "refills_left": 2,
            "ready": True,
            "copay": 7.5,
        },
        {
            "rx": "RX4481957",
            "drug": "Metformin",
            "strength": "500 mg",
            "refills_left": 0,
            "ready": False,
            "copay": 4,
        },
    ],
    faithful=[
        "Your lisinopril 10 mg is ready for pickup, with a $7.50 copay and two refills left.",
        "Metformin isn't ready yet. We'll text you when it's ready.",
        "You have 2 prescriptions. Together the copays are ‹$11.50›.",
    ],
    faulty={
        "measure": ["Take lisinopril ‹500 mg› daily."],
        "count": ["Metformin has «2» refills left."],
        "attribute": ["Your metformin is «ready» for pickup."],
        "money": ["The copay for Metformin is «$7.50»."],
    },
)

DOMAINS = {
    "hotel": HOTEL,
    "phone plan": PHONE_PLAN,
    "prescriptions": PRESCRIPTIONS,
    "order": ORDER,
    "flights": FLIGHTS,
    "product": PRODUCT,
    "bank": BANK,
    "clinic": CLINIC,
    "rental": RENTAL,
    "car": CAR,
    "plans": PLANS,
    "weather": WEATHER,
    "ticket": TICKET,
}
TOPICS = {name: [domain.cases()] for name, domain in DOMAINS.items()}
