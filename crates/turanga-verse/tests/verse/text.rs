//! Reading verses as people have them.

use turanga_core::{ErrorKind, Remedy};
use turanga_verse::{Example, Figure, Matching, Script, Verse};

const DESIKA: &str = "sthirāgasāṃ sadārādhyā vihatākatatāmatā |\nsatpāduke sarāsā mā raṅgarājapadaṃ naya ||";
/// Kavyadarsa 3.79.
const DANDIN: &str = "madano madirākṣīṇām apāṅgāstro jayed ayam |\nmadeno yadi tat kṣīṇam anaṅgāyāñjaliṃ dade ||";
const SYLLABLES: &str = "sthi rā ga sāṃ sa dā rā dhyā vi ha tā ka ta tā ma tā \
                         sa tpā du ke sa rā sā mā ra ṅga rā ja pa daṃ na ya";

fn split(verse: &Verse) -> String {
    verse.in_script(Script::IAST).unwrap().syllables().collect::<Vec<_>>().join(" ")
}

fn row(text: &str, script: Script, length: usize) -> Verse {
    Verse::read(text, &format!("1x{length}").parse().unwrap(), Some(script)).unwrap()
}

#[test]
fn the_script_is_detected() {
    for (name, text) in [
        ("devanagari", "स्थिरागसां सदाराध्या विहताकततामता । सत्पादुके सरासा मा रङ्गराजपदं नय ॥ १९ ॥"),
        ("kannada", "ಸ್ಥಿರಾಗಸಾಂ ಸದಾರಾಧ್ಯಾ ವಿಹತಾಕತತಾಮತಾ । ಸತ್ಪಾದುಕೇ ಸರಾಸಾ ಮಾ ರಙ್ಗರಾಜಪದಂ ನಯ ॥"),
        ("iast", DESIKA),
        ("iso15919", "sthirāgasāṁ sadārādhyā vihatākatatāmatā satpādukē sarāsā mā raṅgarājapadaṁ naya"),
        ("harvard-kyoto", "sthirAgasAM sadArAdhyA vihatAkatatAmatA satpAduke sarAsA mA raGgarAjapadaM naya"),
        ("itrans", "sthiraagasaaM sadaaraadhyaa vihataakatataamataa satpaaduke saraasaa maa ra~NgaraajapadaM naya"),
        ("slp1", "sTirAgasAM sadArADyA vihatAkatatAmatA satpAduke sarAsA mA raNgarAjapadaM naya"),
        (
            "velthuis",
            "sthiraagasaa.m sadaaraadhyaa vihataakatataamataa satpaaduke saraasaa maa ra\"ngaraajapada.m naya",
        ),
        ("wx", "sWirAgasAM saxArAXyA vihawAkawawAmawA sawpAxuke sarAsA mA rafgarAjapaxaM naya"),
    ] {
        let verse: Verse = text.parse().unwrap();
        assert_eq!((verse.script().to_string().as_str(), split(&verse).as_str()), (name, SYLLABLES));
        assert_eq!(name.parse(), Ok(verse.script()));
    }
}

#[test]
fn the_layout_of_a_text_changes_nothing() {
    for text in [
        DESIKA.replace('ā', "a\u{304}").replace('ṃ', "m\u{323}"),
        DESIKA.replace('ṃ', "ṁ").replace("sthi", "Sthi"),
        DESIKA.to_uppercase(),
        DESIKA.replace('|', "").replace('\n', " "),
        DESIKA.replace(' ', " ।\r\n\r\n").replace("sat", "sat-\n"),
        DESIKA.replace("dhy", "d\u{200d}hy").replace(" mā", "’mā"),
        format!("\u{feff}19. “{DESIKA}” (30.19) // PadS_30.19"),
        format!("{DESIKA}\n\n(Pādukāsahasra 30.19)"),
        format!("Chapter 30\n{DESIKA}\n- Vedanta Desika, about 1300\nFrom the Kumbakonam edition"),
        format!("The Knight's Tour of Vedanta Desika\n{DESIKA}"),
        format!("॥ श्रीपादुकासहस्रम् ॥\nChapter 30\n\n{DESIKA}"),
    ] {
        assert_eq!(split(&text.parse().unwrap()), SYLLABLES, "{text}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{DESIKA}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(split(&Verse::read(utf16, &"4x8".parse().unwrap(), None).unwrap()), SYLLABLES);
}

#[test]
fn only_a_half_verse_keeps_its_last_consonant() {
    assert_eq!(split(&row("tat sa\nmahat tat so 'haṃ sit", Script::IAST, 8)), "ta tsa ma hat ta tso haṃ sit");
    assert_eq!(split(&row("tat |\nsa ma ha", Script::IAST, 4)), "ta tsa ma ha");
}

#[test]
fn a_fault_is_shown() {
    let fault = |text: String| {
        let error = text.parse::<Verse>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        error.to_string()
    };
    let short = fault(DESIKA.replace(" mā", ""));
    assert!(short.contains("has 31 syllables") && short.contains("line 2 has 15: sa tpā du ke"), "{short}");
    assert!(fault(format!("{DESIKA} ca")).contains("has 33 syllables"));
    assert!(fault(SYLLABLES.replace(' ', "\n") + "\nca").contains("has 33 syllables"));
    assert!(fault(DESIKA.replace("naya", "waya")).contains("line 2: `waya`"));
    assert!(fault(Example::named("desika").unwrap().texts()[0].replace('म', "ma")).contains("line 1: `"));
    assert!(fault(format!("\x1b[31m{DESIKA}")).contains("colour codes"));
    assert!(fault("|| 19 ||".into()).contains("no letters"));
}

#[test]
fn sounds_match_as_editions_spell_them() {
    let (iast, loose, english) = (Script::IAST, Script::LOOSE, Script::ENGLISH);
    let matches =
        |(a, first), (b, second), matching| row(a, first, 1).solve(&row(b, second, 1), matching).unwrap().is_exact();
    let alike = [("raṃ", "ra"), ("saḥ", "sa"), ("ṅga", "ga"), ("nna", "na"), ("ttva", "tva"), ("ddhā", "dhā")];
    for (a, b) in alike.into_iter().chain([("ba", "va"), ("sit", "si")]) {
        assert!(matches((a, iast), (b, iast), Matching::Sound) && !matches((a, iast), (b, iast), Matching::Exact));
    }
    for (a, b) in [("ra", "rā"), ("ta", "ṭa"), ("ta", "tha"), ("na", "ma"), ("bha", "va"), ("śa", "sa"), ("sna", "sa")]
    {
        assert!(!matches((a, iast), (b, iast), Matching::Sound), "{a} {b}");
    }
    for (a, b) in [("ṭā", "Taa"), ("ṇī", "nee"), ("kṛ", "kri"), ("kṣa", "ksha"), ("ca", "cha"), ("vaḥ", "wah")]
    {
        assert!(matches((a, iast), (b, loose), Matching::Exact), "{a} {b}");
    }
    for (a, b) in [("tā", "ta"), ("sa", "sha"), ("ma", "na")] {
        assert!(!matches((a, iast), (b, loose), Matching::Sound), "{a} {b}");
    }
    for (a, b, is_alike) in
        [("read", "Red", true), ("read", "reed", true), ("red", "reed", false), ("zqx", "Zqx", true)]
    {
        assert_eq!(matches((a, english), (b, english), Matching::Sound), is_alike, "{a} {b}");
    }
}

#[test]
fn the_classical_figures_are_recognised() {
    for (text, expected) in [
        // Desika, Paduka Sahasram 931.
        ("लोकतारा कामचारा कविराजदुरावचा । तारा गते पादराऽऽम राजते रामपादुका ॥", "ardhabhrama"),
        // Bharavi, Kiratarjuniya 15.27, 15.25 and 15.12.
        ("ससत्त्वरतिदे नित्यं सदरामर्षनाशिनि । त्वराधिककसन्नादे रमकत्वमकर्षति ॥", "ardhabhrama"),
        ("देवाकानिनि कावादे वाहिकास्वस्वकाहि वा । काकारेभभरे काका निस्वभव्यव्यभस्वनि ॥", "ardhabhrama sarvatobhadra rathapada"),
        ("नासुरोऽयं न वा नागो धरसंस्थो न राक्षसः । ना सुखोऽयं नवाभोगो धरणिस्थो हि राजसः ॥", "gomutrika"),
        // Rudrata, Kavyalankara 5.19 and 5.14.
        ("सरलाबहलारम्भतरलालिबलारवा । वारलाबहलामन्दकरला बहलामला ॥", "muraja"),
        ("इतीक्षिता सुरैश्चक्रे या यमामममायया । महिषं पातु वो गौरी सायतासिसितायसा ॥", "rathapada"),
        (DANDIN, "gomutrika"),
        (DESIKA, ""),
    ] {
        let figures = text.parse::<Verse>().unwrap().figures(Matching::Sound).unwrap();
        assert_eq!(figures.iter().map(Figure::to_string).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn a_verse_that_follows_a_pattern_forms_its_figure() {
    let syllable = |group: usize| format!("{}{}", &"kgcjtdps"[group / 4..][..1], ["ā", "ī", "ū", "e"][group % 4]);
    for figure in Figure::all() {
        for pattern in figure.patterns() {
            let text: String = (0..32).map(|at| syllable(pattern.group(at / 8, at % 8).unwrap())).collect();
            assert!(text.parse::<Verse>().unwrap().figures(Matching::Exact).unwrap().contains(&figure), "{figure}");
        }
    }
}

#[test]
fn a_script_that_lacks_a_letter_is_refused() {
    let gurmukhi: Script = "gurmukhi".parse().unwrap();
    assert_eq!(row("rā ma", Script::IAST, 2).in_script(gurmukhi).unwrap().to_string(), "ਰਾਮ");
    assert!(row("ṣa", Script::IAST, 1).in_script(gurmukhi).unwrap_err().to_string().contains("ṣa"));
}

#[test]
fn only_a_word_gap_lets_a_consonant_go_with_the_syllable_before() {
    let joined: Verse = DANDIN.replace("tat k", "tatk").parse().unwrap();
    assert_eq!(joined.figures(Matching::Sound).unwrap(), []);
    let near = &joined.near_misses(Matching::Sound).unwrap()[0];
    assert_eq!((near.figure().to_string().as_str(), near.pairs()), ("gomutrika", &[(7, 23)][..]));

    let verse: Verse = DANDIN.parse().unwrap();
    assert_eq!((split(&verse), verse.figures(Matching::Exact).unwrap()), (split(&joined), vec![]));
    assert_eq!(verse.in_script(Script::LOOSE).unwrap().figures(Matching::Sound).unwrap(), [near.figure()]);
}

#[test]
fn figures_are_found_on_other_boards() {
    let figures = |text: &str, size: &str| {
        let figures = Verse::read(text, &size.parse().unwrap(), Some(Script::IAST)).unwrap().figures(Matching::Sound);
        Vec::from_iter(figures.unwrap().iter().map(Figure::to_string))
    };
    assert_eq!(figures("ka ga ca ja ta | ka da ca pa ta", "2x5"), ["gomutrika"]);
    assert_eq!(figures("ka ga ca | ta da ta | pa ma ya | ra la ra", "4x3"), ["rathapada"]);
    let defined = Figure::all().filter(|figure| figure.is_defined_on(&"5".parse().unwrap()));
    assert_eq!(Vec::from_iter(defined.map(|figure| figure.to_string())), ["rathapada", "turanga"]);
}

#[test]
fn a_romanisation_that_fits_no_scheme_reads_as_loose() {
    let text = DESIKA.replace("vihatā", "wihatâ");
    assert_eq!(text.parse::<Verse>().unwrap_err().remedies(), [Remedy::LooseScript]);
    let verse = Verse::read(text, &"4x8".parse().unwrap(), Some(Script::LOOSE)).unwrap();
    assert!(verse.solve(&Example::named("desika").unwrap().reading(), Matching::Sound).unwrap().is_exact());
}

#[test]
fn running_text_keeps_its_gaps_and_punctuation_in_every_script() {
    let devanagari = Example::named("desika").unwrap().texts()[0];
    let verse: Verse = format!("Chapter 30\n\n{DESIKA}").parse().unwrap();
    assert_eq!((verse.text(), verse.in_script(Script::DEVANAGARI).unwrap().text()), (DESIKA.into(), devanagari.into()));
    for script in ["kannada", "harvard-kyoto", "slp1", "velthuis", "wx"] {
        let there = verse.in_script(script.parse().unwrap()).unwrap();
        assert_eq!(there.in_script(Script::IAST).unwrap().text(), DESIKA, "{script}");
    }
    let converted = |text, from, length, to| row(text, from, length).in_script(to).unwrap().text();
    assert_eq!(
        converted("नासुरोऽयं न, तत् सत् ॥ १२ ॥", Script::DEVANAGARI, 7, Script::IAST),
        "nāsuro'yaṃ na, tat sat || 12 ||"
    );
    assert_eq!(converted("Padam naya | gavi", Script::LOOSE, 6, Script::DEVANAGARI), "पदं नय । गवि");
}

#[test]
fn only_a_built_in_verse_has_a_meaning() {
    let meaning = |text: &str| text.parse::<Verse>().unwrap().meaning();
    assert!(meaning(DESIKA).unwrap().contains("sandals"));
    assert_eq!((meaning(&DESIKA.replace("naya", "jaya")), meaning(DANDIN)), (None, None));
    for example in Example::all() {
        assert!(example.reading().in_script(Script::LOOSE).unwrap().meaning().is_some());
    }
}
