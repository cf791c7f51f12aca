Lisbon:
  n:
    sense:
    - synset: 1-n
closed:
  a:
    sense:
    - antonym:
      - 'open%3:00:00::'
      synset: 2-a
leave:
  v:
    form:
    - left
    sense:
    - synset: 3-v
open:
  a:
    sense:
    - synset: 4-a
shut:
  a:
    sense:
    - synset: 2-a
