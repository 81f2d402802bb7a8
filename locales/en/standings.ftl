### The column headings of an event's standings, as a file for spreadsheets.

standings-name = Name
standings-place = Place
standings-points = Points
standings-games = Games
standings-wins = Wins
standings-ties = Ties
standings-losses = Losses
standings-boxes = Boxes
