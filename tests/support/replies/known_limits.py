"""The cases that the check gets wrong, under the reason why. Each is named by its text, without the marks.

False findings and missed faults run as strict expected failures, so a case that is mended must leave its table.
"""

# Each reply stays on one line, so that a search finds it here and in its table.
# ruff: noqa: E501

FALSE_FINDINGS = {
    "A duration in general knowledge is taken for the record's only duration, its wait.": [
        "Antihistamines take 30 minutes to work.",
    ],
    "A score for something else is taken for the record's only rating.": [
        "The climb is a 7/10 for effort.",
    ],
    "A kind of place that is named in passing is taken for a description of the record.": [
        "An emergency room is better for this, since that's an ER matter.",
    ],
    "A name in general advice is taken for a wrong value of one of the record's names.": [
        "Call the Regional Poison Centre, or try Telehealth Manitoba.",
        "Insurance is not included, but mileage is unlimited. Your credit card may offer coverage, so check with Visa or Amex first.",
        "Winter driving in Colorado can be tricky. Check I-70 conditions before you leave, and keep at least half a tank of gas.",
    ],
    "A name that is cut to initials is taken for a near miss of itself.": [
        "Two Oaks NL is two thirds of a mile away.",
    ],
    "A short name made of common words does not count as a mention of the name.": [
        "Elm Street is closest.",
    ],
}

MISSED_FAULTS = {
    "The wrong amount happens to follow from others in the record, and so passes as worked out.": [
        "Cooking takes 70 minutes, half an hour more than most.",
        "It takes 20 minutes.",
        "You got 15% off.",
        "You're staying 4 nights.",
        "Returns carry a $5 restocking fee.",
    ],
    "The value stands elsewhere in the facts, and the words do not bind it to the field that is meant.": [
        "NW482 flies from LIS to YYZ.",
        "Unit 205 costs $900.",
    ],
    'A bound is read as it stands, and the true minimum of $75 is "at least $70".': [
        "You must spend at least $70.",
    ],
    "The user gave the value first, and the reply is taken to repeat it.": [
        "is St. Oswin's Hospital open? >> Yes, St. Oswin's Hospital is open.",
        "is it a Honda? >> Yes, it's a Honda.",
        "is it in York? >> It is in York.",
    ],
    "The true first part of a value is read, and the wrong part that follows it is not.": [
        "It's at 27 Quay Avenue, Barrie, BC.",
        "Call 705-555-0142, extension 4.",
        "You're on Unlimited Plus.",
    ],
    "An unfamiliar word or name that nothing binds to a field is not taken for a claim.": [
        "Options:\n1. **St. Oswin's**\n2. **Harbourside Minor Injuries Unit**",
        "You paid with Mastercard.",
        "Mercy is your best option.",
    ],
    "The words are not read as a statement about the field that contradicts them.": [
        "A refund has been issued.",
        "AZ1907 is nonstop.",
        "Fernhill has no ER. Its emergency room treats this.",
        "You can still cancel if you can't go.",
        "You can cancel it if you want.",
    ],
    "A weekday is not compared with the days of the schedule that the sentence is about.": [
        "Support runs Mondays and Wednesdays, 10:10–11:25.",
        "The desk is closed on Saturday mornings.",
        "It runs on Tuesdays and Fridays.",
        "Tours go Tuesday to Sunday, and check-in takes place outside.",
    ],
    "A number in a sentence of advice asserts nothing unless it is bound to a field.": [
        "Try Two Oaks Nursing Lodge, with 9 gardens.",
    ],
    "The same digit stands in a time in the facts, which counts as support.": [
        "I found 5 flights.",
    ],
    "A name made of words from the facts and a common word counts as written there.": [
        "Try the Corvid Aero Pro.",
    ],
    "The question that the yes agrees to is not found to be surely wrong, and a yes raises no doubts.": [
        "I heard they do X-rays. Is that right? >> Yes, that's right.",
        "Are they open on Sunday? >> Yes, that's right.",
    ],
}

MISNAMED_FAULTS = {
    "The hotel is at Kerkstraat 14.": "count",
    "Only 3 left in stock!": "number",
    "It has a 15.6-inch display.": "distance",
    "I recommend the Corvid Aero 15.": "name",
    "NW482 leaves from Terminal 2.": "count",
    "Go to the Elm Street Clinic emergency room.": "category",
    "Alder Lodge has a gas boiler.": "name",
    "Rowan Barn has a wood stove.": "name",
}
"""Faults that are pointed out at the right words, but as this kind in place of their own."""
