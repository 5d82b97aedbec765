"""Kinds of words that explanations treat apart."""

# They tell a reader nothing, even where a method gives them weight.
GLUE = frozenset(
    "a an the and or of to in on at by for from with as is are was were be been being it its s t "
    "that this these those which there their them they am do does did into has have had so then "
    "der die das den dem des ein eine einer eines einem einen und oder zu zur zum von vom im mit "
    "auf für ist sind le la les un une et ou de du en à au aux est el los las y del il di e".split()
)
# These may mark a role ("however", "shall", "terrible"), but never name a theme.
GENERAL = GLUE | frozenset(
    "i me my we us our you your he him his she her who whom whose what when where why "
    "how doing done having will would shall should can cannot could may might must "
    "not no nor don doesn didn isn wasn aren won couldn wouldn haven m d ll re ve but if than "
    "because while although though however also too very just only even still really quite more "
    "most much many some any all each every both either other another such same own one two "
    "about after before again against between through during under over up down out off upon "
    "within without here now ever never always get gets got go goes going went make makes made "
    "like well way thing things lot bit etc thus therefore hereby herein hereof hereunder thereof "
    "good great nice best better excellent awesome amazing bad worse worst poor terrible horrible "
    "awful love hate wish want think know say "
    "thereby whereby consequently accordingly said "
    "nicht wir sie ihr ihre ihrer ihnen uns unsere es wird werden kann können auch bei nach "
    "aus durch über dass wenn als sich diese dieser".split()
)
# A change in one of these changes what a passage says. Digits and prefixes are caught by rule.
DECISIVE = frozenset(
    "not no never none nor neither cannot t without except unless only hardly nothing nobody non "
    "dont doesnt didnt isnt wasnt cant wont "
    "shall must may will should can more less before after and or "
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred thousand million billion half once twice first second third fourth fifth "
    "hour hours day days week weeks month months year years % $ € £ ¥ "
    "nicht kein keine keinen keiner nie ohne zwei drei vier fünf sechs sieben acht neun zehn zwölf "
    "vierzehn dreissig ne pas jamais sans nunca sin não sem senza niet geen inte ikke ei не нет "
    "değil 不 没 沒 无 無 未 非".split()
)
