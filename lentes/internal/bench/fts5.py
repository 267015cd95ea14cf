"""The peer for search: Python's sqlite3 with FTS5. Usage: fts5.py CORPUS QUESTIONS DATABASE"""
import json, re, sqlite3, sys, time

corpus, questions, database = sys.argv[1:]
start = time.perf_counter_ns()
db = sqlite3.connect(database)
db.execute("CREATE VIRTUAL TABLE docs USING fts5(id UNINDEXED, title, text, tokenize='porter unicode61')")
with open(corpus, encoding="utf-8") as lines, db:
    db.executemany("INSERT INTO docs VALUES (:_id, :title, :text)", map(json.loads, lines))
job = {"Indexing": time.perf_counter_ns() - start, "Searches": [], "Found": []}

with open(questions, encoding="utf-8") as file:
    for question in json.load(file):
        start = time.perf_counter_ns()
        terms = " OR ".join(f'"{term}"' for term in set(re.findall(r"[^\W_]+", question.lower())))
        rows = db.execute("SELECT id, text FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT 10", [terms]).fetchall()
        job["Searches"].append(time.perf_counter_ns() - start)
        job["Found"].append([row[0] for row in rows])
print(json.dumps(job))
