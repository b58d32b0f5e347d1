package words

import (
	"slices"
	"strings"
)

// stopWords say how a thing is asked, and not what it is about. The last line has
// what is left of words such as "didn't".
const stopWords = " a an the this that these those some any each every all both either neither other another such own same" +
	" i me my mine myself we us our ours you your yours he him his himself she her hers herself it its itself they them their theirs themselves" +
	" anyone anybody anything someone somebody something what which who whom whose when where why how whether" +
	" am is are was were be been being do does did doing have has had having can could shall should will would might must" +
	" and or but nor if then else than so as because while although though also too very just only even ever still yet already again" +
	" of to in on at by for from with about into onto over under between through during per via up out off there here not no" +
	" please thanks thank hi hello hey ok okay yes let lets maybe really much many more most" +
	" s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn "

func isStop(word string) bool { return strings.Contains(stopWords, " "+word+" ") }

// asksOnly reports whether the word at i of a question only says how it is asked.
func asksOnly(question string, uses []use, i int) bool {
	u := uses[i]
	switch u.word {
	case "will", "don", "us", "it", "who":
		// Within a sentence, Will and the US are names.
		opensSentence := i == 0 || endsClause(question[uses[i-1].start:u.start])
		isName := question[u.start] < 'a' && !opensSentence && !strings.HasPrefix(question[u.start:], "Don'")
		return !isName
	case "kind", "kinds", "sort", "sorts", "type", "types":
		return i > 0 && i+1 < len(uses) && (uses[i-1].word == "what" || uses[i-1].word == "which") && uses[i+1].word == "of"
	}
	return isStop(u.word)
}

// irregular lists the words whose forms no stemmer brings together, each with its
// plain form first. Forms that are more often another word, as "left" is, are not here.
const irregular = "become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught," +
	"child children,choose chose chosen,come came,draw drew drawn,drive drove driven,eat ate eaten,fall fell fallen,feel felt," +
	"find found,fly flew flown,forget forgot forgotten,freeze froze frozen,give gave given,grow grew grown,hang hung,hear heard," +
	"hide hid hidden,hold held,index indices,keep kept,know knew known,lose lost,make made,mean meant,meet met," +
	"override overrode overridden,overwrite overwrote overwritten,pay paid,rebuild rebuilt,rewrite rewrote rewritten,ride rode," +
	"run ran,say said,see saw seen,sell sold,send sent,show shown,sing sang sung,sleep slept,speak spoke spoken,spend spent," +
	"swim swam,take took taken,teach taught,tell told,think thought,throw threw thrown," +
	"understand understood,wake woke,wear wore worn,win won,write wrote written," +
	"blow blew blown,deal dealt,drink drank,feed fed,fight fought,foot feet,get got gotten,go goes went gone,lead led,learn learnt," +
	"man men,person people,seek sought,shoot shot,sit sat,stand stood,steal stole stolen,stick stuck,woman women"

// formsOf returns a word and its irregular forms.
func formsOf(word string) []string {
	stem := Stem(word)
	for group := range strings.SplitSeq(irregular, ",") {
		if group[0] != word[0] && !strings.Contains(group, word) {
			continue
		}
		forms := strings.Fields(group)
		if slices.Contains(forms, word) {
			return forms
		}
		if Stem(forms[0]) == stem {
			return append([]string{word}, forms[1:]...)
		}
	}
	return []string{word}
}
