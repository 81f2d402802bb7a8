### The name that a new player is given, such as "Brave Otter". It may have up to 20 characters.

# $adjective (Text) - One of the adjectives below.
# $animal (Text) - One of the animals below.
names-generated = { $adjective } { $animal }

## Lists of single words, with a space between them. Any adjective may meet any animal, so choose
## words that are kind and that agree with each other. The lists may be of any length.

names-adjectives =
    Amber Bold Brave Breezy Bright Calm Cheery Clever Cosmic Curious Dapper Daring Eager Fancy
    Gentle Golden Happy Jolly Keen Kind Lively Lucky Mellow Merry Mighty Nimble Noble Plucky Polite
    Quick Quiet Rosy Silver Snowy Sunny Swift Tidy Velvet Wise Witty
names-animals =
    Alpaca Badger Bison Crane Dolphin Falcon Finch Fox Gecko Hare Hedgehog Heron Ibis Koala Lemur
    Llama Lynx Marmot Moose Narwhal Newt Ocelot Orca Otter Owl Panda Pelican Penguin Puffin Quokka
    Raven Robin Seal Sparrow Tiger Toucan Turtle Walrus Wombat Zebra
