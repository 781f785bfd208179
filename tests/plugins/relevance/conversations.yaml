# Model-written and model-labelled. Each note is a talk with a date for a name, so only its text can match.
notes:
  2026-01-09: |
    Ines: I finally signed up for the pottery course at the community centre. It is on Tuesday evenings.
    Tomas: Good for you! I spent the weekend under the sink. The pipe burst and the kitchen flooded.
    Ines: Oh no. Did you call anyone?
    Tomas: My neighbour Ruud is a retired plumber. I paid him with an apple pie.
  2026-01-23: |
    Tomas: We adopted a greyhound from the shelter. She is called Biscuit and sleeps all day.
    Ines: I would love a dog, but my landlord only allows fish.
    Tomas: How is the job?
    Ines: Busy. The library is moving its whole archive, and I have to list every box and label it.
  2026-02-06: |
    Ines: I ran my first half marathon on Sunday, in two hours and ten minutes.
    Tomas: Amazing. How are the legs?
    Ines: My left knee is sore, so the physiotherapist told me to swim for a month.
    Tomas: I bought a second-hand cello, by the way. The sound is awful so far.
  2026-02-20: |
    Tomas: My sister is getting married in Porto in September, and I have to give the speech.
    Ines: Keep it short and tell one story. Are you flying?
    Tomas: We will take the night train, because of the dog.
    Ines: I tried a new recipe, a lentil soup with smoked paprika. I will send it.
  2026-03-05: |
    Ines: I was offered a position at the maritime museum. More money, but a longer commute.
    Tomas: Will you accept?
    Ines: I think so. The test was to sort a table of old ship records by date, which I enjoyed.
    Tomas: I have started to grow tomatoes and chillies on the balcony.
  2026-03-19: |
    Tomas: I failed my driving exam again. Parallel parking, of course.
    Ines: You will pass next time. My mother needed five attempts.
    Tomas: What are you reading?
    Ines: A biography of Shackleton, for the book club. We meet in a bakery now.
  2026-04-02: |
    Ines: We went camping by the lake and saw a meteor shower. The tent leaked, though.
    Tomas: I was at the dentist to have a wisdom tooth removed. I lived on yoghurt for a week.
    Ines: Poor you. Is the choir still on?
    Tomas: Yes, the concert is in June, and I have a small solo.
  2026-04-16: |
    Tomas: Someone stole my bicycle outside the station. They cut the lock in broad daylight.
    Ines: Was it insured?
    Tomas: Only for half its value. I filed a report with the police.
    Ines: I volunteer at the food bank on Saturdays now. You should come along some time.
prompts:
  When does Ines have her pottery class?: [2026-01-09]
  Who helped Tomas with the burst pipe?: [2026-01-09]
  What is the name of the dog that Tomas adopted?: [2026-01-23]
  Why does Ines not have a dog?: [2026-01-23]
  How long did Ines take to run the half marathon?: [2026-02-06]
  Which instrument did Tomas buy?: [2026-02-06]
  Where will the sister of Tomas get married?: [2026-02-20]
  what went into the soup that ines cooked: [2026-02-20]
  What new position was Ines offered?: [2026-03-05]
  What does Tomas grow at home?: [2026-03-05]
  Why did Tomas fail the driving test?: [2026-03-19]
  where does the book club meet: [2026-03-19]
  What did Ines see on her camping trip?: [2026-04-02]
  When is the choir concert?: [2026-04-02]
  Where was the bicycle stolen?: [2026-04-16]
  What kind of volunteering does Ines do?: [2026-04-16]
  sort the table by date: []
  add a label to every list item: []
  the test failed again, run it one more time: []
  pipe the output to a file and report the exit value: []
  remove the lock file and reinstall: []
  move the archive library to its own package: []
  the left column grows when I pass a long string: []
  keep the commit message short: []
  cambia el color del botón y vuelve a ejecutar las pruebas: []
  "TypeError: Cannot read properties of undefined (reading 'position') at Table.sort (records.ts:10)": []
