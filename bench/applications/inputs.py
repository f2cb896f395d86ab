"""Writes the seeded inputs of msgmerge or FastTree into the working folder."""
import random
import sys

chance = random.Random(1)


def write_catalogues():
    """Most messages have changed a little, so each needs a fuzzy search. A few are long, and take far longer."""
    with open("/usr/share/dict/american-english") as file:
        words = chance.sample([word for word in file.read().split() if word.isascii() and word.isalpha()], 400)
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    with open("old.po", "w") as old, open("new.pot", "w") as new:
        old.write(header)
        new.write(header)
        for number in range(450):
            message = chance.choices(words, k=chance.choice([4, 6, 8, 10, 12, 60]))
            old.write(f'msgid "{" ".join(message)} {number}"\nmsgstr "{" ".join(reversed(message))}"\n\n')
            changed = [chance.choice(words) if chance.random() < 0.3 else word for word in message]
            new.write(f'msgid "{" ".join(changed)} {number}"\nmsgstr ""\n\n')


def write_alignment():
    """Each sequence is a mutated copy of an earlier one."""
    sequences = [chance.choices("ACGT", k=600)]
    while len(sequences) < 220:
        sequences.append([chance.choice("ACGT") if chance.random() < 0.05 else base for base in chance.choice(sequences)])
    with open("genes.fasta", "w") as file:
        for number, sequence in enumerate(sequences):
            file.write(f">s{number}\n{''.join(sequence)}\n")


{"msgmerge": write_catalogues, "fasttree": write_alignment}[sys.argv[1]]()
