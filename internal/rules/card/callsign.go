package card

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/blake3"
)

// Callsign returns the name by which people know the card with this id, such
// as vega-3k7q. It is part of the stored format: neither the rule nor the list
// of stars may ever change.
func Callsign(id string) string {
	const digits = "0123456789abcdefghjkmnpqrstvwxyz"
	sum := blake3.Sum256([]byte(id))
	star := stars()[int(binary.BigEndian.Uint16(sum[:]))%len(stars())]
	return star + string([]byte{'-', digits[sum[2]%32], digits[sum[3]%32], digits[sum[4]%32], digits[sum[5]%32]})
}

// IsCallsign reports whether s has the form of a callsign.
func IsCallsign(s string) bool {
	star, digits, _ := strings.Cut(s, "-")
	return len(digits) == 4 && slices.Contains(stars(), strings.ToLower(star))
}

var stars = sync.OnceValue(func() []string { return strings.Fields(starNames) })

// starNames are proper names of stars, none longer than nine letters.
const starNames = "" +
	"acamar achernar achird acrab acrux acubens adhafera adhara adhil ainalrami aladfar albaldah " +
	"albali albireo alchiba alcor alcyone aldebaran alderamin aldhanab aldhibah aldulfin alfirk " +
	"algedi algenib algieba algol algorab alhena alioth aljanah alkaid alkaphrah alkarab alkes almaaz " +
	"almach alnair alnasl alnilam alnitak alniyat alphard alphecca alpheratz alpherg alrakis alrescha " +
	"alruba alsafi alsephina alshain alshat altair altais alterf aludra alya alzirr ancha angetenar " +
	"ankaa anser antares arcturus arneb ascella ashlesha aspidiske asterope athebyne atik atlas atria " +
	"avior azha azmidi beemim beid bellatrix bharani biham botein brachium bunda canopus capella caph " +
	"castor castula cebalrai celaeno cervantes chalawan chamukuy chara chertan cujam cursa dabih " +
	"dalim deneb denebola diadem diphda dschubba dubhe dziban edasich electra elgafar elkurud elnath " +
	"eltanin enif errai fafnir fawaris felis fomalhaut fulu furud fuyue gacrux giausar gienah ginan " +
	"gomeisa grumium gudja hadar haedus hamal hassaleh hatysa helvetios heze homam iklil imai " +
	"intercrus izar jabbah jishui kang keid khambalia kitalpha kochab kraz kurhah larawag lesath " +
	"libertas maasym mahasim maia marfik markab markeb marsic matar mebsuta megrez meissa mekbuda " +
	"meleph menkar menkent menkib merak merga meridiana merope mesarthim mimosa minchir minelauva " +
	"mintaka mira mirach miram mirfak mirzam misam mizar mothallah muliphein muphrid muscida musica " +
	"nahn naos nashira nekkar nembus nihal nunki nusakan ogma okab peacock phact phecda pherkad " +
	"piautos pipirima pleione polaris polis pollux porrima praecipua procyon propus proxima rasalas " +
	"rastaban regulus revati rigel rotanev ruchbah rukbat sabik saclateni sadachbia sadalbari " +
	"sadalsuud sadr saiph salm sargas sceptrum scheat schedar segin seginus shaula sheliak sheratan " +
	"sirius situla spica sualocin subra suhail sulafat syrma tabit taiyi talitha tarazed tarf taygeta " +
	"tegmine tejat theemin thuban tiaki tianguan tianyi titawin toliman tonatiuh torcular tureis " +
	"ukdah unukalhai vega veritate wasat wazn wezen wurren xuange yildun zaniah zaurak zavijava zhang " +
	"zibal zosma"
