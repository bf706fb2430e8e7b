import type { RoleKind } from './roles'
import type { Character } from './squad'

/** Each list opens with one character for each of these kinds of role, as far as it reaches. */
const SEATS: RoleKind[] = ['lead', 'backend', 'frontend', 'tester', 'docs', 'ops', 'security', 'data', 'design']

const CHARACTERS = {
  'The Usual Suspects':
    'Keaton, Fenster, McManus, Hockney, Verbal, Kobayashi, Kujan, Baer, Edie, Redfoot, Rabin, Keyser',
  "Ocean's Eleven": 'Danny, Basher, Linus, Saul, Rusty, Livingston, Benedict, Reuben, Tess, Frank, Virgil, Turk, Yen',
  'Reservoir Dogs': 'Joe, White, Orange, Pink, Brown, Eddie, Blonde, Holdaway, Blue, Marvin',
  Alien: 'Ripley, Parker, Dallas, Lambert, Kane, Brett, Hicks, Ash, Newt, Bishop, Vasquez, Hudson, Apone',
  'Arrested Development':
    'Michael, George Michael, Gob, Lucille, Tobias, Oscar, George, Buster, Lindsay, Maeby, Barry, Kitty, Annyong, Ann',
  'Star Wars':
    'Leia, Han, Luke, Yoda, Threepio, Chewbacca, Obi-Wan, Artoo, Padme, Lando, Ahsoka, Rey, Finn, Poe, Wedge, Ackbar',
  'The Matrix': 'Morpheus, Tank, Trinity, Smith, Oracle, Dozer, Seraph, Neo, Mouse, Switch, Niobe, Apoc, Link',
  Firefly: 'Mal, Kaylee, Wash, Simon, Book, Zoe, Jayne, River, Inara, Badger, Saffron',
  'The Goonies': 'Mikey, Data, Mouth, Chunk, Stef, Brand, Sloth, Willy, Andy, Rosalita',
  'The Simpsons':
    'Marge, Frink, Bart, Skinner, Lisa, Homer, Wiggum, Martin, Krusty, Smithers, Flanders, Moe, Milhouse, Nelson, Lenny, Carl, Maggie, Burns, Edna, Otto',
  'Breaking Bad': 'Walter, Gale, Jesse, Hank, Saul, Gus, Mike, Skyler, Jane, Marie, Lydia, Badger, Huell',
  Lost: 'Jack, Sayid, Kate, Locke, Hurley, Desmond, Sawyer, Faraday, Claire, Juliet, Sun, Jin, Charlie, Ben, Eko, Miles, Rose, Bernard',
  'Marvel Cinematic Universe':
    'Fury, Stark, Parker, Romanoff, Coulson, Rocket, Heimdall, Banner, Shuri, Rogers, Thor, Wanda, Vision, Strange, Danvers, Barton, Wilson, Rhodes, Okoye, Gamora, Nebula, Groot, Loki, Pepper, Wong',
  'DC Universe':
    'Bruce, Cyborg, Barry, Question, Lois, Alfred, Diana, Barbara, Zatanna, Clark, Hal, Arthur, Kara, Oliver, Dinah, Raven, Lucius, Gordon',
  Futurama: 'Leela, Farnsworth, Fry, Hermes, Morbo, Scruffy, Bender, Nibbler, Amy, Zoidberg, Kif, Zapp',
  'The Wire':
    'Daniels, Freamon, Kima, Bunk, Gus, Sydnor, Omar, Prez, Bubbles, McNulty, Stringer, Carver, Herc, Pearlman, Beadie, Colvin',
} as const

export type KnownUniverse = keyof typeof CHARACTERS

export function builtInUniverses(): Map<string, Character[]> {
  const seated = (names: string): Character[] => names.split(', ').map((name, seat) => ({ name, suits: SEATS[seat] }))
  return new Map(Object.entries(CHARACTERS).map(([universe, names]) => [universe, seated(names)]))
}
