import json
def marked_rows():
    return map(json.loads,open('/tmp/oldcases.jsonl'))
