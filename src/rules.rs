//! Generated from rules.toml by tools/generate_rules.py. Do not edit.
#![allow(dead_code, clippy::pedantic)]

pub mod locate {
    pub const WIDEST_RECORD_COUNT: usize = 200;
    pub const MANY_CONTAINERS_COUNT: usize = 16;
    pub const STRAY_SCALAR_COUNT: usize = 10;
    pub const ONE_ITEM_COUNT: usize = 8;
    pub const FEW_ITEMS_COUNT: usize = 4;
}

pub mod names {
    pub fn id_ranks(word: &[u8]) -> [i64; 2] { match word { b"number" | b"num" | b"iid" => [100, 55], b"fullname" | b"filename" | b"filepath" | b"path" | b"key" => [90, 50], b"id" | b"arn" | b"identifier" => [80, 66], b"name" | b"login" | b"username" | b"slug" | b"sku" | b"doi" | b"isbn" | b"symbol" => [72, 50], b"uuid" | b"uid" | b"guid" | b"oid" | b"version" | b"code" | b"tag" => [60, 56], b"sha" | b"hash" | b"ref" | b"email" | b"file" => [55, 40], _ => [0, 0] } }
    pub fn label_ranks(word: &[u8]) -> [i64; 2] { match word { b"title" | b"subject" | b"headline" => [100, 70], b"name" | b"displayname" | b"fullname" => [90, 62], b"summary" | b"label" | b"display" => [86, 60], b"message" | b"msg" => [80, 55], b"description" | b"text" => [70, 55], b"body" | b"content" | b"output" | b"log" | b"line" | b"login" => [50, 0], _ => [0, 0] } }
    pub fn status_ranks(word: &[u8]) -> [i64; 2] { match word { b"status" | b"state" | b"phase" | b"conclusion" | b"severity" | b"level" | b"health" | b"outcome" | b"verdict" | b"statuscode" | b"exitcode" | b"levelname" => [100, 80], b"result" | b"ok" | b"success" | b"healthy" | b"passed" | b"valid" | b"ready" | b"broken" | b"failed" | b"deprecated" | b"yanked" => [90, 70], b"action" | b"event" | b"type" | b"kind" | b"priority" | b"reason" | b"category" => [60, 40], _ => [0, 0] } }
    pub const ID_ENDING_RANK: i64 = 45;
    pub const PAGING_WORDS: &[&str] = &["next", "cursor", "total", "page", "more", "offset", "continue", "continuation", "marker", "truncated", "pagination", "paging"];
    pub fn in_paging_words(word: &[u8]) -> bool { matches!(word, b"next" | b"cursor" | b"total" | b"page" | b"more" | b"offset" | b"continue" | b"continuation" | b"marker" | b"truncated" | b"pagination" | b"paging") }
    pub const DATE_WORDS: &[&str] = &["at", "date", "time", "timestamp", "ts", "t", "created", "updated"];
    pub fn in_date_words(word: &[u8]) -> bool { matches!(word, b"at" | b"date" | b"time" | b"timestamp" | b"ts" | b"t" | b"created" | b"updated") }
    pub const PATH_WORDS: &[&str] = &["path", "file", "filename", "dir", "url", "uri", "href"];
    pub fn in_path_words(word: &[u8]) -> bool { matches!(word, b"path" | b"file" | b"filename" | b"dir" | b"url" | b"uri" | b"href") }
    pub const SECRET_ENDINGS: &[&str] = &["password", "passwd", "pwd", "passphrase", "secret", "token", "credential", "credentials", "authorization", "cookie", "apikey", "accesskey", "privatekey", "secretkey", "signingkey", "encryptionkey", "accountkey", "secretstring", "connectionstring", "sshkey", "masterkey", "licensekey", "authkey", "clientkey", "appkey"];
    pub fn in_secret_endings(word: &[u8]) -> bool { matches!(word, b"password" | b"passwd" | b"pwd" | b"passphrase" | b"secret" | b"token" | b"credential" | b"credentials" | b"authorization" | b"cookie" | b"apikey" | b"accesskey" | b"privatekey" | b"secretkey" | b"signingkey" | b"encryptionkey" | b"accountkey" | b"secretstring" | b"connectionstring" | b"sshkey" | b"masterkey" | b"licensekey" | b"authkey" | b"clientkey" | b"appkey") }
    pub const SECRET_WORDS: &[&str] = &["pass", "pw"];
    pub fn in_secret_words(word: &[u8]) -> bool { matches!(word, b"pass" | b"pw") }
    pub const SECRET_QUALIFIERS: &[&str] = &["value", "base", "hash", "plain", "raw", "base64", "b64", "old", "new", "prod", "production", "staging", "dev", "test", "live", "1", "2"];
    pub fn in_secret_qualifiers(word: &[u8]) -> bool { matches!(word, b"value" | b"base" | b"hash" | b"plain" | b"raw" | b"base64" | b"b64" | b"old" | b"new" | b"prod" | b"production" | b"staging" | b"dev" | b"test" | b"live" | b"1" | b"2") }
}

pub mod values {
    pub const STRAY_COUNT: usize = 32;
    pub const PLACEHOLDERS: &[&str] = &["n/a", "na", "#n/a", "-", "--", "–", "—", "?", "none", "<none>", "null", "nil", "nan", "undefined", "unknown", "<unknown>", "tbd"];
    pub fn in_placeholders(word: &[u8]) -> bool { matches!(word, b"n/a" | b"na" | b"#n/a" | b"-" | b"--" | b"\xe2\x80\x93" | b"\xe2\x80\x94" | b"?" | b"none" | b"<none>" | b"null" | b"nil" | b"nan" | b"undefined" | b"unknown" | b"<unknown>" | b"tbd") }
    pub const TRUE_WORDS: &[&str] = &["true", "yes", "y", "on", "wahr", "ja", "vrai", "oui", "sí", "verdadero"];
    pub fn in_true_words(word: &[u8]) -> bool { matches!(word, b"true" | b"yes" | b"y" | b"on" | b"wahr" | b"ja" | b"vrai" | b"oui" | b"s\xc3\xad" | b"verdadero") }
    pub const FALSE_WORDS: &[&str] = &["false", "no", "n", "off", "falsch", "nein", "faux", "non", "falso"];
    pub fn in_false_words(word: &[u8]) -> bool { matches!(word, b"false" | b"no" | b"n" | b"off" | b"falsch" | b"nein" | b"faux" | b"non" | b"falso") }
    pub const VERSION_KEYS: &[&str] = &["version", "versions", "ver", "semver", "release", "revision", "firmware"];
    pub fn in_version_keys(word: &[u8]) -> bool { matches!(word, b"version" | b"versions" | b"ver" | b"semver" | b"release" | b"revision" | b"firmware") }
    pub const VERSIONED_KEYS: &[&str] = &["python", "node", "nodejs", "go", "java", "ruby", "php", "perl", "rust", "kernel", "os", "ios", "sdk", "api", "tag", "kubernetes"];
    pub fn in_versioned_keys(word: &[u8]) -> bool { matches!(word, b"python" | b"node" | b"nodejs" | b"go" | b"java" | b"ruby" | b"php" | b"perl" | b"rust" | b"kernel" | b"os" | b"ios" | b"sdk" | b"api" | b"tag" | b"kubernetes") }
    pub const DECIMAL_KEYS: &[&str] = &["price", "prices", "cost", "amount", "total", "subtotal", "fee", "tax", "balance", "rate", "ratio", "score", "rating", "weight", "average", "mean"];
    pub fn in_decimal_keys(word: &[u8]) -> bool { matches!(word, b"price" | b"prices" | b"cost" | b"amount" | b"total" | b"subtotal" | b"fee" | b"tax" | b"balance" | b"rate" | b"ratio" | b"score" | b"rating" | b"weight" | b"average" | b"mean") }
    pub const FIRST_STAGES: &[&str] = &["dev", "snapshot"];
    pub fn in_first_stages(word: &[u8]) -> bool { matches!(word, b"dev" | b"snapshot") }
    pub fn stages(word: &[u8]) -> &'static [&'static str] { match word { b"a" | b"alpha" => &["alpha"], b"b" | b"beta" => &["beta"], b"c" | b"rc" | b"pre" | b"preview" => &["rc"], _ => &[] } }
    pub const TOTAL_WORDS: &[&str] = &["total", "totals", "subtotal", "sum", "overall", "all", "gesamt", "insgesamt", "summe", "gesamtsumme", "zwischensumme", "totaal", "totale", "totalt", "somme", "totaux", "suma", "razem", "итого", "всего", "合計", "合计", "总计", "小計", "합계"];
    pub fn in_total_words(word: &[u8]) -> bool { matches!(word, b"total" | b"totals" | b"subtotal" | b"sum" | b"overall" | b"all" | b"gesamt" | b"insgesamt" | b"summe" | b"gesamtsumme" | b"zwischensumme" | b"totaal" | b"totale" | b"totalt" | b"somme" | b"totaux" | b"suma" | b"razem" | b"\xd0\xb8\xd1\x82\xd0\xbe\xd0\xb3\xd0\xbe" | b"\xd0\xb2\xd1\x81\xd0\xb5\xd0\xb3\xd0\xbe" | b"\xe5\x90\x88\xe8\xa8\x88" | b"\xe5\x90\x88\xe8\xae\xa1" | b"\xe6\x80\xbb\xe8\xae\xa1" | b"\xe5\xb0\x8f\xe8\xa8\x88" | b"\xed\x95\xa9\xea\xb3\x84") }
    pub const MEAN_WORDS: &[&str] = &["average", "averages", "avg", "avg.", "mean", "durchschnitt", "mittelwert", "gemiddelde", "moyenne", "promedio", "media", "média", "среднее", "平均", "평균"];
    pub fn in_mean_words(word: &[u8]) -> bool { matches!(word, b"average" | b"averages" | b"avg" | b"avg." | b"mean" | b"durchschnitt" | b"mittelwert" | b"gemiddelde" | b"moyenne" | b"promedio" | b"media" | b"m\xc3\xa9dia" | b"\xd1\x81\xd1\x80\xd0\xb5\xd0\xb4\xd0\xbd\xd0\xb5\xd0\xb5" | b"\xe5\xb9\xb3\xe5\x9d\x87" | b"\xed\x8f\x89\xea\xb7\xa0") }
    pub const FIGURE_WORDS: &[&str] = &["median", "min", "min.", "minimum", "max", "max.", "maximum", "count", "std", "stdev", "stddev", "deviation", "variance", "anzahl"];
    pub fn in_figure_words(word: &[u8]) -> bool { matches!(word, b"median" | b"min" | b"min." | b"minimum" | b"max" | b"max." | b"maximum" | b"count" | b"std" | b"stdev" | b"stddev" | b"deviation" | b"variance" | b"anzahl") }
}

pub mod time {
    pub fn months(word: &[u8]) -> [i64; 2] { match word { b"january" | b"jan" | b"januar" | b"janvier" | b"janv" | b"enero" | b"ene" | b"gennaio" | b"gen" | b"janeiro" | b"januari" => [1, 0], b"february" | b"feb" | b"februar" | b"f\xc3\xa9vrier" | b"f\xc3\xa9vr" | b"febrero" | b"febbraio" | b"fevereiro" | b"fev" | b"februari" => [2, 0], b"march" | b"mar" | b"m\xc3\xa4rz" | b"m\xc3\xa4r" | b"mrz" | b"mars" | b"marzo" | b"mar\xc3\xa7o" | b"maart" | b"mrt" => [3, 0], b"april" | b"apr" | b"avril" | b"avr" | b"abril" | b"abr" | b"aprile" => [4, 0], b"may" | b"mai" | b"mayo" | b"maggio" | b"mag" | b"maio" | b"mei" => [5, 0], b"june" | b"jun" | b"juni" | b"juin" | b"junio" | b"giugno" | b"giu" | b"junho" => [6, 0], b"july" | b"jul" | b"juli" | b"juillet" | b"juil" | b"julio" | b"luglio" | b"lug" | b"julho" => [7, 0], b"august" | b"aug" | b"ao\xc3\xbbt" | b"agosto" | b"ago" | b"augustus" => [8, 0], b"september" | b"sep" | b"sept" | b"septembre" | b"septiembre" | b"settembre" | b"set" | b"setembro" => [9, 0], b"october" | b"oct" | b"oktober" | b"okt" | b"octobre" | b"octubre" | b"ottobre" | b"ott" | b"outubro" | b"out" => [10, 0], b"november" | b"nov" | b"novembre" | b"noviembre" | b"novembro" => [11, 0], b"december" | b"dec" | b"dezember" | b"dez" | b"d\xc3\xa9cembre" | b"d\xc3\xa9c" | b"diciembre" | b"dic" | b"dicembre" | b"dezembro" => [12, 0], _ => [0, 0] } }
    pub const FILLER_WORDS: &[&str] = &["t", "at", "of", "st", "nd", "rd", "th", "er", "de", "à", "um", "uhr", "年", "月", "日", "년", "월", "일", "mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag"];
    pub fn in_filler_words(word: &[u8]) -> bool { matches!(word, b"t" | b"at" | b"of" | b"st" | b"nd" | b"rd" | b"th" | b"er" | b"de" | b"\xc3\xa0" | b"um" | b"uhr" | b"\xe5\xb9\xb4" | b"\xe6\x9c\x88" | b"\xe6\x97\xa5" | b"\xeb\x85\x84" | b"\xec\x9b\x94" | b"\xec\x9d\xbc" | b"mon" | b"tue" | b"tues" | b"wed" | b"thu" | b"thur" | b"thurs" | b"fri" | b"sat" | b"sun" | b"monday" | b"tuesday" | b"wednesday" | b"thursday" | b"friday" | b"saturday" | b"sunday" | b"montag" | b"dienstag" | b"mittwoch" | b"donnerstag" | b"freitag" | b"samstag" | b"sonntag") }
    pub fn zones(word: &[u8]) -> [i64; 2] { match word { b"z" | b"ut" | b"utc" | b"gmt" | b"wet" => [0, 1], b"cet" | b"bst" | b"west" => [60, 1], b"cest" | b"eet" | b"sast" => [120, 1], b"eest" | b"msk" => [180, 1], b"sgt" | b"hkt" | b"awst" => [480, 1], b"jst" | b"kst" => [540, 1], b"aest" => [600, 1], b"aedt" => [660, 1], b"nzst" => [720, 1], b"nzdt" => [780, 1], b"brt" => [-180, 1], b"edt" => [-240, 1], b"est" | b"cdt" => [-300, 1], b"mdt" => [-360, 1], b"mst" | b"pdt" => [-420, 1], b"pst" | b"akdt" => [-480, 1], b"akst" => [-540, 1], b"hst" => [-600, 1], _ => [0, 0] } }
}

pub mod units {
    pub const CURRENCIES: &[&str] = &["$", "€", "£", "¥", "￥", "₹", "₩", "₽", "₺", "₪", "₫", "฿", "円", "元", "us$", "r$", "a$", "c$", "ca$", "au$", "hk$", "nz$", "kr", "kr.", "zł", "kč", "rs", "rs.", "fr.", "usd", "eur", "gbp", "jpy", "chf", "cad", "aud", "nzd", "cny", "inr", "brl", "mxn", "sek", "nok", "dkk", "pln", "czk", "huf", "rub", "krw", "sgd", "hkd", "zar", "btc", "eth"];
    pub fn in_currencies(word: &[u8]) -> bool { matches!(word, b"$" | b"\xe2\x82\xac" | b"\xc2\xa3" | b"\xc2\xa5" | b"\xef\xbf\xa5" | b"\xe2\x82\xb9" | b"\xe2\x82\xa9" | b"\xe2\x82\xbd" | b"\xe2\x82\xba" | b"\xe2\x82\xaa" | b"\xe2\x82\xab" | b"\xe0\xb8\xbf" | b"\xe5\x86\x86" | b"\xe5\x85\x83" | b"us$" | b"r$" | b"a$" | b"c$" | b"ca$" | b"au$" | b"hk$" | b"nz$" | b"kr" | b"kr." | b"z\xc5\x82" | b"k\xc4\x8d" | b"rs" | b"rs." | b"fr." | b"usd" | b"eur" | b"gbp" | b"jpy" | b"chf" | b"cad" | b"aud" | b"nzd" | b"cny" | b"inr" | b"brl" | b"mxn" | b"sek" | b"nok" | b"dkk" | b"pln" | b"czk" | b"huf" | b"rub" | b"krw" | b"sgd" | b"hkd" | b"zar" | b"btc" | b"eth") }
    pub fn duration(word: &[u8]) -> [i64; 2] { match word { b"ns" | b"nanos" | b"nanosecond" | b"nanoseconds" => [1, -9], b"us" | b"\xc2\xb5s" | b"\xce\xbcs" | b"micros" | b"microsecond" | b"microseconds" => [1, -6], b"ms" | b"msec" | b"millis" | b"millisecond" | b"milliseconds" => [1, -3], b"s" | b"sec" | b"secs" | b"second" | b"seconds" => [1, 0], b"m" | b"min" | b"mins" | b"minute" | b"minutes" => [60, 0], b"h" | b"hr" | b"hrs" | b"hour" | b"hours" => [3600, 0], b"d" | b"day" | b"days" => [86400, 0], b"w" | b"wk" | b"week" | b"weeks" => [604800, 0], b"mo" | b"month" | b"months" => [2592000, 0], b"y" | b"yr" | b"yrs" | b"year" | b"years" => [31536000, 0], _ => [0, 0] } }
    pub fn multiple(word: &[u8]) -> [i64; 2] { match word { b"st" | b"nd" | b"rd" | b"th" => [1, 0], b"hundred" => [1, 2], b"k" | b"thousand" | b"tsd." => [1, 3], b"m" | b"mn" | b"million" | b"millions" | b"mio" | b"mio." => [1, 6], b"b" | b"bn" | b"billion" | b"billions" | b"mrd" | b"mrd." => [1, 9], b"t" | b"trillion" => [1, 12], _ => [0, 0] } }
    pub fn size(word: &[u8]) -> [i64; 2] { match word { b"b" | b"byte" | b"bytes" => [1, 0], b"k" | b"kb" | b"ko" | b"kilobyte" | b"kilobytes" => [1, 3], b"m" | b"mb" | b"mo" | b"megabyte" | b"megabytes" => [1, 6], b"g" | b"gb" | b"go" | b"gigabyte" | b"gigabytes" => [1, 9], b"t" | b"tb" | b"to" | b"terabyte" | b"terabytes" => [1, 12], b"p" | b"pb" => [1, 15], b"ki" | b"kib" => [1024, 0], b"mi" | b"mib" => [1048576, 0], b"gi" | b"gib" => [1073741824, 0], b"ti" | b"tib" => [1099511627776, 0], b"pi" | b"pib" => [1125899906842624, 0], _ => [0, 0] } }
    pub fn cores(word: &[u8]) -> [i64; 2] { match word { b"n" => [1, -9], b"u" => [1, -6], b"m" => [1, -3], b"core" | b"cores" => [1, 0], _ => [0, 0] } }
    pub const PREFIXES: &[&str] = &["n", "u", "m", "k", "K", "M", "G", "T", "P", "Ki", "Mi", "Gi", "Ti", "Pi"];
    pub fn in_prefixes(word: &[u8]) -> bool { matches!(word, b"n" | b"u" | b"m" | b"k" | b"K" | b"M" | b"G" | b"T" | b"P" | b"Ki" | b"Mi" | b"Gi" | b"Ti" | b"Pi") }
    pub fn length(word: &[u8]) -> [i64; 2] { match word { b"mm" => [1, -3], b"cm" => [1, -2], b"m" | b"meter" | b"meters" | b"metre" | b"metres" => [1, 0], b"km" | b"kilometer" | b"kilometers" | b"kilometre" | b"kilometres" => [1, 3], b"in" | b"inch" | b"inches" => [254, -4], b"ft" | b"foot" | b"feet" => [3048, -4], b"mi" | b"mile" | b"miles" => [1609344, -3], _ => [0, 0] } }
    pub fn mass(word: &[u8]) -> [i64; 2] { match word { b"\xc2\xb5g" | b"\xce\xbcg" | b"mcg" => [1, -6], b"mg" => [1, -3], b"g" | b"gram" | b"grams" => [1, 0], b"kg" | b"kilo" | b"kilos" | b"kilogram" | b"kilograms" => [1, 3], b"t" | b"tonne" | b"tonnes" => [1, 6], b"oz" | b"ounce" | b"ounces" => [28349523125, -9], b"lb" | b"lbs" | b"pound" | b"pounds" => [45359237, -5], _ => [0, 0] } }
    pub fn volume(word: &[u8]) -> [i64; 2] { match word { b"ml" => [1, -3], b"cl" => [1, -2], b"dl" => [1, -1], b"l" | b"liter" | b"liters" | b"litre" | b"litres" => [1, 0], _ => [0, 0] } }
    pub fn frequency(word: &[u8]) -> [i64; 2] { match word { b"hz" => [1, 0], b"khz" => [1, 3], b"mhz" => [1, 6], b"ghz" => [1, 9], _ => [0, 0] } }
    pub fn energy(word: &[u8]) -> [i64; 2] { match word { b"wh" => [1, 0], b"kwh" => [1, 3], b"mwh" => [1, 6], b"gwh" => [1, 9], _ => [0, 0] } }
    pub fn rate(word: &[u8]) -> [i64; 2] { match word { b"bps" | b"bit/s" => [1, 0], b"kbps" | b"kbit/s" => [1, 3], b"mbps" | b"mbit/s" => [1, 6], b"gbps" | b"gbit/s" => [1, 9], b"b/s" => [8, 0], b"kb/s" => [8, 3], b"mb/s" => [8, 6], b"gb/s" => [8, 9], b"kib/s" => [8192, 0], b"mib/s" => [8388608, 0], b"gib/s" => [8589934592, 0], _ => [0, 0] } }
    pub fn share(word: &[u8]) -> [i64; 2] { match word { b"%" | b"percent" | b"pct" => [1, 0], b"\xe2\x80\xb0" => [1, -1], _ => [0, 0] } }
    pub const DURATION_KEYS: &[&str] = &["duration", "elapsed", "age", "uptime", "runtime", "length", "latency", "timeout"];
    pub fn in_duration_keys(word: &[u8]) -> bool { matches!(word, b"duration" | b"elapsed" | b"age" | b"uptime" | b"runtime" | b"length" | b"latency" | b"timeout") }
    pub const SIZE_KEYS: &[&str] = &["size", "memory", "mem", "disk", "storage", "used", "avail", "capacity"];
    pub fn in_size_keys(word: &[u8]) -> bool { matches!(word, b"size" | b"memory" | b"mem" | b"disk" | b"storage" | b"used" | b"avail" | b"capacity") }
    pub const CORE_KEYS: &[&str] = &["cpu", "cpus", "cores"];
    pub fn in_core_keys(word: &[u8]) -> bool { matches!(word, b"cpu" | b"cpus" | b"cores") }
}

pub mod query {
    pub const STOP_WORDS: &[&str] = &["about", "after", "again", "ahead", "all", "also", "am", "an", "and", "any", "anywhere", "are", "as", "at", "be", "been", "before", "but", "by", "can", "check", "could", "currently", "did", "do", "does", "doesn", "don", "each", "every", "fetch", "find", "for", "from", "get", "give", "go", "had", "has", "have", "he", "hello", "her", "here", "hi", "his", "how", "if", "in", "into", "is", "isn", "it", "its", "just", "know", "let", "list", "ll", "look", "many", "me", "might", "much", "my", "need", "never", "now", "of", "ok", "okay", "not", "on", "one", "other", "ones", "only", "or", "our", "per", "please", "re", "see", "she", "should", "show", "so", "some", "still", "sure", "tell", "than", "thank", "thanks", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those", "to", "try", "us", "ve", "very", "want", "was", "we", "well", "were", "what", "when", "where", "which", "while", "who", "whose", "why", "will", "with", "would", "yeah", "yes", "you", "your", "el", "la", "las", "los", "de", "del", "en", "es", "que", "qué", "hay", "una", "por", "para", "qual", "il", "di", "che", "nelle", "le", "les", "des", "du", "est", "dans", "der", "das", "ist", "und", "ein", "eine", "von", "mit", "welche", "на", "по", "что", "как", "это", "для", "из", "не", "кто", "где"];
    pub fn in_stop_words(word: &[u8]) -> bool { matches!(word, b"about" | b"after" | b"again" | b"ahead" | b"all" | b"also" | b"am" | b"an" | b"and" | b"any" | b"anywhere" | b"are" | b"as" | b"at" | b"be" | b"been" | b"before" | b"but" | b"by" | b"can" | b"check" | b"could" | b"currently" | b"did" | b"do" | b"does" | b"doesn" | b"don" | b"each" | b"every" | b"fetch" | b"find" | b"for" | b"from" | b"get" | b"give" | b"go" | b"had" | b"has" | b"have" | b"he" | b"hello" | b"her" | b"here" | b"hi" | b"his" | b"how" | b"if" | b"in" | b"into" | b"is" | b"isn" | b"it" | b"its" | b"just" | b"know" | b"let" | b"list" | b"ll" | b"look" | b"many" | b"me" | b"might" | b"much" | b"my" | b"need" | b"never" | b"now" | b"of" | b"ok" | b"okay" | b"not" | b"on" | b"one" | b"other" | b"ones" | b"only" | b"or" | b"our" | b"per" | b"please" | b"re" | b"see" | b"she" | b"should" | b"show" | b"so" | b"some" | b"still" | b"sure" | b"tell" | b"than" | b"thank" | b"thanks" | b"that" | b"the" | b"their" | b"them" | b"then" | b"there" | b"these" | b"they" | b"this" | b"those" | b"to" | b"try" | b"us" | b"ve" | b"very" | b"want" | b"was" | b"we" | b"well" | b"were" | b"what" | b"when" | b"where" | b"which" | b"while" | b"who" | b"whose" | b"why" | b"will" | b"with" | b"would" | b"yeah" | b"yes" | b"you" | b"your" | b"el" | b"la" | b"las" | b"los" | b"de" | b"del" | b"en" | b"es" | b"que" | b"qu\xc3\xa9" | b"hay" | b"una" | b"por" | b"para" | b"qual" | b"il" | b"di" | b"che" | b"nelle" | b"le" | b"les" | b"des" | b"du" | b"est" | b"dans" | b"der" | b"das" | b"ist" | b"und" | b"ein" | b"eine" | b"von" | b"mit" | b"welche" | b"\xd0\xbd\xd0\xb0" | b"\xd0\xbf\xd0\xbe" | b"\xd1\x87\xd1\x82\xd0\xbe" | b"\xd0\xba\xd0\xb0\xd0\xba" | b"\xd1\x8d\xd1\x82\xd0\xbe" | b"\xd0\xb4\xd0\xbb\xd1\x8f" | b"\xd0\xb8\xd0\xb7" | b"\xd0\xbd\xd0\xb5" | b"\xd0\xba\xd1\x82\xd0\xbe" | b"\xd0\xb3\xd0\xb4\xd0\xb5") }
    pub fn implied_keys(word: &[u8]) -> &'static [&'static str] { match word { b"when" => &["date", "time", "creat"], b"who" | b"whose" => &["user", "author", "owner"], b"author" | b"authors" | b"creator" => &["user"], b"why" => &["reason", "messag"], b"link" => &["url"], b"opened" | b"filed" | b"placed" | b"raised" => &["creat"], b"temperature" | b"temperatures" => &["temp"], b"logged" => &["login"], b"language" | b"languages" => &["lang"], b"ram" | b"memory" => &["mem", "memor", "ram"], b"description" | b"descriptions" => &["desc"], b"quantity" | b"quantities" => &["qty"], b"address" | b"addresses" => &["addr"], b"destination" | b"destinations" => &["dest"], b"department" | b"departments" => &["dept"], b"environment" | b"environments" => &["env"], b"organization" | b"organizations" | b"organisation" | b"organisations" => &["org"], b"repository" | b"repositories" => &["repo"], b"popular" | b"famous" | b"liked" => &["star", "stargazer", "popular", "download", "view", "lik", "scor", "rating"], b"discussion" | b"discussed" | b"busiest" => &["comment", "repl"], b"expensive" | b"cheap" | b"cheapest" | b"cheaper" => &["pric", "cost"], _ => &[] } }
    pub const CANDIDATE_COUNT: usize = 512;
    pub const EDGE_COUNT: usize = 8;
    pub const TELLING_EDGE_BONUS: i64 = 12;
    pub const TELLING_LENGTH_COUNT: usize = 10;
    pub const TELLING_ID_BONUS: i64 = 12;
    pub const TELLING_REPEAT_BONUS: i64 = 3;
    pub const TELLING_WEAK_PENALTY: i64 = 8;
    pub const TELLING_HIT_DIVISOR: i64 = 8;
}

pub mod search {
    pub const ALARM_WORDS: &[&str] = &["abort", "cannot", "crash", "critical", "denied", "error", "exception", "fail", "fatal", "fehler", "firing", "killed", "not ok", "panic", "refused", "segmentation fault", "timed out", "traceback", "unable", "unhealthy"];
    pub fn in_alarm_words(word: &[u8]) -> bool { matches!(word, b"abort" | b"cannot" | b"crash" | b"critical" | b"denied" | b"error" | b"exception" | b"fail" | b"fatal" | b"fehler" | b"firing" | b"killed" | b"not ok" | b"panic" | b"refused" | b"segmentation fault" | b"timed out" | b"traceback" | b"unable" | b"unhealthy") }
    pub const INFLECTED_ALARM_WORDS: &[&str] = &["ошибк"];
    pub fn in_inflected_alarm_words(word: &[u8]) -> bool { matches!(word, b"\xd0\xbe\xd1\x88\xd0\xb8\xd0\xb1\xd0\xba") }
    pub const UNSPACED_ALARM_WORDS: &[&str] = &["错误", "失败", "エラー"];
    pub fn in_unspaced_alarm_words(word: &[u8]) -> bool { matches!(word, b"\xe9\x94\x99\xe8\xaf\xaf" | b"\xe5\xa4\xb1\xe8\xb4\xa5" | b"\xe3\x82\xa8\xe3\x83\xa9\xe3\x83\xbc") }
    pub const WARNING_WORDS: &[&str] = &["warn"];
    pub fn in_warning_words(word: &[u8]) -> bool { matches!(word, b"warn") }
    pub const CUT_WORDS: &[&str] = &["truncated", "omitted", "clipped", "elided", "not shown"];
    pub fn in_cut_words(word: &[u8]) -> bool { matches!(word, b"truncated" | b"omitted" | b"clipped" | b"elided" | b"not shown") }
    pub const INFLECTIONS: &[&str] = &["s", "es", "d", "ed", "ing"];
    pub fn in_inflections(word: &[u8]) -> bool { matches!(word, b"s" | b"es" | b"d" | b"ed" | b"ing") }
    pub const DERIVATIONS: &[&str] = &["e", "ee", "ees", "y", "ies", "ied", "er", "ers", "or", "ors", "ion", "ions", "ation", "ure", "ures", "ment", "ings", "al", "ally", "ful", "ly", "stamp"];
    pub fn in_derivations(word: &[u8]) -> bool { matches!(word, b"e" | b"ee" | b"ees" | b"y" | b"ies" | b"ied" | b"er" | b"ers" | b"or" | b"ors" | b"ion" | b"ions" | b"ation" | b"ure" | b"ures" | b"ment" | b"ings" | b"al" | b"ally" | b"ful" | b"ly" | b"stamp") }
    pub const OPENING_WORD_BYTES: usize = 6;
    pub const SHORT_STRING_BYTES: usize = 100;
    pub const PHRASE_GAP_BYTES: usize = 8;
    pub const ANYWHERE_WORTH: i64 = 2;
    pub const SHORT_WORTH: i64 = 2;
    pub const EXACT_WORTH: i64 = 3;
    pub const PHRASE_WORTH: i64 = 3;
}

pub mod sample {
    pub const MEDIUM_ITEM_BYTES: usize = 600;
    pub const MEDIUM_SAMPLE_ITEMS: usize = 12;
    pub const LARGE_ITEM_BYTES: usize = 3000;
    pub const LARGE_SAMPLE_ITEMS: usize = 8;
    pub const HEADING_KEYS: &[&str] = &["columns", "cols", "headers", "header", "fields"];
    pub fn in_heading_keys(word: &[u8]) -> bool { matches!(word, b"columns" | b"cols" | b"headers" | b"header" | b"fields") }
    pub const WRAPPER_PERCENT: i64 = 80;
}

pub mod column {
    pub const VERDICT_RANK: i64 = 80;
    pub const SHORT_LENGTH: i64 = 32;
    pub const PROSE_LENGTH: i64 = 80;
    pub const STATUS_VALUES: i64 = 6;
    pub const STATUS_PARTS: &[&str] = &["name", "code", "value"];
    pub fn in_status_parts(word: &[u8]) -> bool { matches!(word, b"name" | b"code" | b"value") }
    pub const USELESS_PENALTY: i64 = 150;
    pub const URL_PENALTY: i64 = 60;
    pub const OPAQUE_PENALTY: i64 = 55;
    pub const OPAQUE_LENGTH: i64 = 20;
    pub const CONTAINER_PENALTY: i64 = 30;
    pub const FLAG_PENALTY: i64 = 10;
    pub const NAME_DIVISOR: i64 = 3;
    pub const DEPTH_PENALTY: i64 = 15;
    pub const LENGTH_DIVISOR: i64 = 4;
    pub const MOST_LENGTH_PENALTY: i64 = 20;
    pub const EMPTY_PENALTY: i64 = 100;
    pub const CONSTANT_PENALTY: i64 = 45;
    pub const SEVERAL_PENALTY: i64 = 25;
    pub const BOILERPLATE_PENALTY: i64 = 30;
    pub const ASKED_BONUS: i64 = 30;
}

pub mod roles {
    pub const DEPTH_PENALTY: i64 = 15;
    pub const ID_BASE: i64 = 30;
    pub const ID_WORD_RANK: i64 = 20;
    pub const ID_SURE_RANK: i64 = 80;
    pub const ID_LONGEST: i64 = 256;
    pub const ID_LONG_NUMBER_LENGTH: i64 = 14;
    pub const ID_LONG_NUMBER_PENALTY: i64 = 12;
    pub const ID_OF_OWNER_BONUS: i64 = 14;
    pub const ID_OF_LIST_BONUS: i64 = 8;
    pub const ID_LENGTH_DIVISOR: i64 = 8;
    pub const ID_REPEAT_PENALTY: i64 = 20;
    pub const ID_GAP_PENALTY: i64 = 30;
    pub const LABEL_PROSE_RANK: i64 = 30;
    pub const LABEL_LONGEST: i64 = 300;
    pub const LABEL_PROSE_BONUS: i64 = 5;
    pub const LABEL_DEPTH_PENALTY: i64 = 28;
    pub const LABEL_REPEAT_PENALTY: i64 = 30;
    pub const LABEL_GAP_PENALTY: i64 = 60;
    pub const LABEL_LEAST_BESIDE_NAME: i64 = 45;
    pub const LABEL_LEAST: i64 = 10;
    pub const CATEGORY_RANK: i64 = 60;
    pub const CONSTANT_STATUS_PENALTY: i64 = 30;
    pub const STATUS_COUNT: usize = 2;
}

pub mod census {
    pub const VALUE_COUNT: usize = 12;
    pub const ASKED_VALUE_COUNT: usize = 4096;
    pub const COUNTED_BYTES: usize = 200;
    pub const HOLDER_ITEMS: usize = 16;
    pub const RARE_ITEMS: usize = 40;
    pub const MINORITY_ITEMS: usize = 5;
    pub const RARE_KEY_ITEMS: usize = 12;
    pub const CATEGORY_COUNT: usize = 3;
    pub const OLD_KEYS: &[&str] = &["before", "old", "previous", "prior", "from", "expected"];
    pub fn in_old_keys(word: &[u8]) -> bool { matches!(word, b"before" | b"old" | b"previous" | b"prior" | b"from" | b"expected") }
    pub const NEW_KEYS: &[&str] = &["after", "new", "current", "planned", "to", "actual"];
    pub fn in_new_keys(word: &[u8]) -> bool { matches!(word, b"after" | b"new" | b"current" | b"planned" | b"to" | b"actual") }
    pub const COMPARED_COUNT: usize = 200;
}

pub mod matches {
    pub const EXAMINED_ITEMS: usize = 48;
    pub const LEAST_SCORE: i64 = 25;
    pub const SIZE_TOLERANCE: i64 = 64;
    pub const FIELD_TERM_DIVISOR: i64 = 4;
    pub const EQUAL_PERCENT: i64 = 80;
    pub const SCOPE_PERCENT: i64 = 90;
    pub const SCORE_PER_WORD: i64 = 100;
    pub const HELD_WORDS_PERCENT: i64 = 170;
    pub const LEAST_CONFIDENCE: i64 = 20;
    pub const LESSER_TERM_DIVISOR: i64 = 2;
    pub const EARLIER_TERM_DIVISOR: i64 = 4;
    pub const TELLING_COUNT: usize = 3;
    pub const PRECISE_SCORE: i64 = 200;
}

pub mod naming {
    pub const MOST_COUNT: usize = 4;
    pub const KEY_BONUS: i64 = 40;
    pub const OWNER_BONUS: i64 = 28;
    pub const IMPLIED_KEY_PENALTY: i64 = 15;
    pub const IMPLIED_OWNER_PENALTY: i64 = 5;
    pub const PLURAL_BONUS: i64 = 5;
    pub const INDIRECT_PENALTY: i64 = 25;
    pub const LABEL_DIVISOR: i64 = 20;
    pub const EXTRA_WORD_PENALTY: i64 = 14;
    pub const DEPTH_PENALTY: i64 = 3;
    pub const VARIETY_BONUS: i64 = 12;
    pub const GAP_PENALTY: i64 = 12;
    pub const CONSTANT_PENALTY: i64 = 15;
    pub const SEVERAL_PENALTY: i64 = 15;
    pub const LEAST: i64 = 16;
}

pub mod ask {
    pub const QUESTION_TERM_COUNT: usize = 24;
    pub const BRIEF_TERM_COUNT: usize = 8;
    pub const GUESS_TERM_COUNT: usize = 12;
    pub const LOOKUP_ITEMS: usize = 4;
    pub const SURE_CONFIDENCE: i64 = 50;
    pub const RELATED_PERCENT: i64 = 50;
    pub const ALTERNATIVE_STRIDE: i64 = 3;
    pub const LOCATED_COUNT: usize = 4;
    pub const CATEGORY_COUNT: usize = 6;
    pub const SAID_VALUE_COUNT: usize = 4;
    pub const DENIED_STRIDE: i64 = 8;
    pub const ALTERNATIVE_ITEMS: usize = 12;
    pub const NOTHING_WORDS: &[&str] = &["null", "false", "no", "n", "none", "n/a", "-", "0", "[]", "{}"];
    pub fn in_nothing_words(word: &[u8]) -> bool { matches!(word, b"null" | b"false" | b"no" | b"n" | b"none" | b"n/a" | b"-" | b"0" | b"[]" | b"{}") }
}

pub mod guess {
    pub const VARIETY_BONUS: i64 = 50;
    pub const SAID_BONUS: i64 = 120;
    pub const EXTRA_WORD_PENALTY: i64 = 20;
    pub const IMPLIED_BONUS: i64 = 70;
    pub const FIT_BONUS: i64 = 60;
    pub const CALENDAR_WORDS: &[&str] = &["year", "month", "week", "day", "hour", "date"];
    pub fn in_calendar_words(word: &[u8]) -> bool { matches!(word, b"year" | b"month" | b"week" | b"day" | b"hour" | b"date") }
    pub const TRIED_COUNT: usize = 6;
    pub const SHOWN_COUNT: usize = 3;
    pub const STRIDE_DIVISOR: i64 = 30;
    pub const DOUBTFUL_STRIDE: i64 = 3;
    pub const EXTREME_ITEMS: usize = 10;
    pub const HEDGE_ITEMS: usize = 3;
    pub const GROUP_COUNT: usize = 24;
}

pub mod notable {
    pub const FIRST_ROUND_ITEMS: usize = 4;
    pub const STATED_FAILURE_SCORE: i64 = 50;
    pub const DISTINCT_FAILURE_SCORE: i64 = 200;
    pub const FAILURE_BYTES: usize = 100;
}

pub mod spend {
    pub const SPARE_PERCENT: i64 = 20;
    pub const HOPE_PERCENT: i64 = 112;
    pub const CHEAP_LENGTH: i64 = 32;
    pub const NARROW_LENGTH: i64 = 80;
    pub const NARROW_COUNT: usize = 12;
    pub const SECOND_COLUMN_PRIORITY: i64 = 55;
    pub const COLUMN_COUNT: usize = 48;
    pub const FIRST_ITEMS: usize = 3;
    pub const FEW_ITEMS: usize = 12;
    pub const MANY_ITEMS: usize = 40;
    pub const MATCHES_PERCENT: i64 = 95;
    pub const BRIEF_PERCENT: i64 = 85;
    pub const PASSAGE_CONFIDENCE: i64 = 50;
    pub const RESERVE_PERCENT: i64 = 12;
    pub const NOTABLE_PERCENT: i64 = 25;
    pub const ONWARD_PERCENT: i64 = 70;
    pub const URGENT_PERCENT: i64 = 40;
    pub const LEAST_PERCENT: i64 = 5;
    pub const PROSE_DIVISOR: i64 = 12;
    pub const PROSE_CHARS: usize = 1200;
    pub const EXTRA_COUNT: usize = 6;
    pub const SHORTENED_TOKENS: i64 = 50;
    pub const MISS_COUNT: usize = 3;
    pub const WATCHED_COUNT: usize = 10;
    pub const HUGE_ITEMS: usize = 100000;
    pub const ASKED_FACTS_PERCENT: i64 = 25;
    pub const FACTS_PERCENT: i64 = 14;
    pub const LEAST_FACTS_TOKENS: i64 = 60;
    pub const LEAST_HIDDEN_TOKENS: i64 = 16;
    pub const HIDDEN_TOKENS: i64 = 150;
    pub const GAPS_PERCENT: i64 = 10;
    pub const GAPS_TOKENS: i64 = 5;
    pub const IDS_PERCENT: i64 = 25;
    pub const NAMES_PERCENT: i64 = 95;
    pub const START_TURN_COUNT: usize = 5;
    pub const OPENING_ITEMS: usize = 10;
    pub const GOOD_PRIORITY: i64 = 90;
    pub const USEFUL_PRIORITY: i64 = 30;
    pub const UNSPENT_PERCENT: i64 = 12;
    pub const DEEPENED_TOKENS: i64 = 120;
}

pub mod ids {
    pub const NAMED_PERCENT: i64 = 10;
    pub const RANGE_FACTOR: i64 = 4;
    pub const TRIED_COUNT: usize = 12;
    pub const HOPE_PERCENT: i64 = 150;
}

pub mod facts {
    pub const HEADER_TOKENS: i64 = 16;
    pub const SHOWN_TOKENS: i64 = 4;
    pub const MORE_TOKENS: i64 = 7;
    pub const EXPLANATION_DIVISOR: i64 = 6;
    pub const STATED_CONFIDENCE: i64 = 50;
    pub const NOWHERE_TERM_COUNT: usize = 12;
    pub const NOWHERE_COUNT: usize = 3;
    pub const COMMONEST_COUNT: usize = 5;
    pub const ASKED_COUNT: usize = 12;
    pub const UNSUMMED_WORDS: &[&str] = &["year", "month", "day", "hour", "port", "index", "rank", "line", "version"];
    pub fn in_unsummed_words(word: &[u8]) -> bool { matches!(word, b"year" | b"month" | b"day" | b"hour" | b"port" | b"index" | b"rank" | b"line" | b"version") }
    pub const GROUP_COUNT: usize = 24;
    pub const SAME_CHARS: usize = 320;
    pub const NAME_BYTES: usize = 64;
    pub const NAMED_TIE_COUNT: usize = 3;
    pub const MISS_COUNT: usize = 3;
}

pub mod cells {
    pub const KEPT_CHARS: usize = 320;
    pub const OPENING_BYTES: usize = 24;
    pub const SKIPPED_BYTES: usize = 8;
}

pub mod record {
    pub const SMALL_CONTAINER_BYTES: usize = 64;
    pub const SMALL_STRING_BYTES: usize = 200;
    pub const IMPLIED_DIVISOR: i64 = 2;
    pub const OLD_NEWS_DIVISOR: i64 = 6;
    pub const LONE_FACTOR: i64 = 2;
    pub const INHERITED_PERCENT: i64 = 75;
    pub const KEY_DIVISOR: i64 = 2;
    pub const VALUE_DIVISOR: i64 = 3;
    pub const ABOVE_DIVISOR: i64 = 4;
    pub const BESIDE_DIVISOR: i64 = 8;
    pub const FAILING_LOG_BONUS: i64 = 150;
    pub const FAILURE_FIELD_BONUS: i64 = 60;
    pub const FAILURE_VALUE_BONUS: i64 = 30;
    pub const DEPTH_PENALTY: i64 = 14;
    pub const NAME_PERCENT: i64 = 40;
    pub const PAGING_BONUS: i64 = 50;
    pub const EMPTY_PENALTY: i64 = 35;
    pub const USELESS_PENALTY: i64 = 70;
    pub const URL_PENALTY: i64 = 25;
    pub const CONTAINER_PENALTY: i64 = 10;
    pub const DATE_BONUS: i64 = 8;
    pub const LENGTH_DIVISOR: i64 = 10;
    pub const LARGE_PENALTY: i64 = 10;
    pub const IDENTITY_BONUS: i64 = 1000;
    pub const ESSENTIAL_BONUS: i64 = 10;
    pub const ENVELOPE_BONUS: i64 = 35;
    pub const NESTED_DIVISOR: i64 = 20;
    pub const MODEST_DIVISOR: i64 = 4;
    pub const ENVELOPE_MINOR_DIVISOR: i64 = 12;
    pub const AFTER_STUBS_PERCENT: i64 = 75;
    pub const CONTAINER_TOKENS: i64 = 60;
    pub const STRING_TOKENS: i64 = 24;
    pub const BASE_WEIGHT: i64 = 40;
    pub const PROSE_WEIGHT: i64 = 200;
    pub const SCALARS_DIVISOR: i64 = 4;
    pub const RELEVANCE_CAP: i64 = 300;
    pub const RELEVANCE_DIVISOR: i64 = 40;
}

pub mod nested {
    pub const TIGHT_TOKENS: i64 = 120;
    pub const TIGHT_ITEMS: usize = 12;
    pub const PARALLEL_ITEMS: usize = 12;
    pub const DOCUMENT_TOKENS: i64 = 80;
    pub const LOG_TOKENS: i64 = 200;
    pub const LOG_LINE_COUNT: usize = 12;
}

pub mod marks {
    pub const ERROR_WORDS: &[&str] = &["error", "errors", "err", "fail", "failed", "failing", "failure", "failures", "fatal", "panic", "panicked", "exception", "traceback", "critical", "aborted", "segmentation", "fehler"];
    pub fn in_error_words(word: &[u8]) -> bool { matches!(word, b"error" | b"errors" | b"err" | b"fail" | b"failed" | b"failing" | b"failure" | b"failures" | b"fatal" | b"panic" | b"panicked" | b"exception" | b"traceback" | b"critical" | b"aborted" | b"segmentation" | b"fehler") }
    pub const MENTION_WORDS: &[&str] = &["cannot", "not", "such", "unable", "undefined", "denied", "refused", "crashed", "expected", "unexpected", "missing", "invalid", "killed", "timed", "fails", "assert", "assertion", "unhealthy"];
    pub fn in_mention_words(word: &[u8]) -> bool { matches!(word, b"cannot" | b"not" | b"such" | b"unable" | b"undefined" | b"denied" | b"refused" | b"crashed" | b"expected" | b"unexpected" | b"missing" | b"invalid" | b"killed" | b"timed" | b"fails" | b"assert" | b"assertion" | b"unhealthy") }
    pub const WARNING_WORDS: &[&str] = &["warn", "warning"];
    pub fn in_warning_words(word: &[u8]) -> bool { matches!(word, b"warn" | b"warning") }
    pub const PASS_WORDS: &[&str] = &["ok", "pass", "passed", "skip", "skipped", "xfail"];
    pub fn in_pass_words(word: &[u8]) -> bool { matches!(word, b"ok" | b"pass" | b"passed" | b"skip" | b"skipped" | b"xfail") }
    pub const COUNTED_WORDS: &[&str] = &["passed", "passing", "failed", "failing", "failure", "failures", "error", "errors", "tests", "examples", "assertions"];
    pub fn in_counted_words(word: &[u8]) -> bool { matches!(word, b"passed" | b"passing" | b"failed" | b"failing" | b"failure" | b"failures" | b"error" | b"errors" | b"tests" | b"examples" | b"assertions") }
    pub const LEVEL_WORDS: &[&str] = &["info", "debug", "trace", "notice"];
    pub fn in_level_words(word: &[u8]) -> bool { matches!(word, b"info" | b"debug" | b"trace" | b"notice") }
    pub const EXIT_WORDS: &[&str] = &["exit", "exited"];
    pub fn in_exit_words(word: &[u8]) -> bool { matches!(word, b"exit" | b"exited") }
    pub const JOB_ENDS: &[&str] = &["build exited", "Job failed"];
    pub fn in_job_ends(word: &[u8]) -> bool { matches!(word, b"build exited" | b"Job failed") }
    pub const PROGRESS_WORDS: &[&str] = &["Downloaded", "Installed", "Compiled", "Fetched"];
    pub fn in_progress_words(word: &[u8]) -> bool { matches!(word, b"Downloaded" | b"Installed" | b"Compiled" | b"Fetched") }
    pub const TICKS: &[&str] = &["✓", "✔", "√"];
    pub fn in_ticks(word: &[u8]) -> bool { matches!(word, b"\xe2\x9c\x93" | b"\xe2\x9c\x94" | b"\xe2\x88\x9a") }
    pub const CROSSES: &[&str] = &["✗", "✖", "✘", "✕", "❌", "●"];
    pub fn in_crosses(word: &[u8]) -> bool { matches!(word, b"\xe2\x9c\x97" | b"\xe2\x9c\x96" | b"\xe2\x9c\x98" | b"\xe2\x9c\x95" | b"\xe2\x9d\x8c" | b"\xe2\x97\x8f") }
}

pub mod kinds {
    pub const COMMON_COUNT: usize = 12;
    pub const RARE_COUNT: usize = 12;
    pub const CROWD_COUNT: usize = 3;
    pub const OUTLIER_COUNT: usize = 30;
    pub const RECORD_COUNT: usize = 3;
    pub const RECORD_PERCENT: i64 = 90;
}

pub mod genre {
    pub const CALM_COUNT: usize = 5;
    pub const MANY_PASSES_COUNT: usize = 100;
    pub const CLOSING_COUNT: usize = 5;
    pub const STATUS_COUNT: usize = 3;
    pub const FOLDER_COUNT: usize = 40;
    pub const TITLE_COUNT: usize = 3;
    pub const STEP_COUNT: usize = 3;
}

pub mod weights {
    pub const VERDICT: i64 = 48;
    pub const SUMMARIES: i64 = 20;
    pub const ERRORS: [i64; 4] = [70, 70, 4, 6];
    pub const REPEATS: [i64; 4] = [14, 25, 1, 2];
    pub const LESSER: [i64; 4] = [12, 20, 0, 0];
    pub const RELATED: [i64; 4] = [30, 30, 100, 35];
    pub const START: [i64; 4] = [2, 12, 35, 100];
    pub const START_LEAD: [i64; 4] = [0, 30, 60, 330];
    pub const LEAD_PERCENT: i64 = 65;
    pub const STRONG_LEAD_DIVISOR: i64 = 3;
    pub const END: [i64; 4] = [1, 25, 5, 5];
    pub const RARE: [i64; 4] = [0, 30, 4, 6];
    pub const OUTLINE: [i64; 4] = [0, 0, 14, 11];
    pub const STRONG: i64 = 100;
    pub const WHOLE_FACTOR: i64 = 12;
}

pub mod blocks {
    pub const SEED_DIVISOR: i64 = 3;
    pub const LONGEST_BYTES: usize = 120;
    pub const BELOW_FACTOR: i64 = 2;
    pub const ABOVE_FACTOR: i64 = 4;
    pub const BREAK_PENALTY: i64 = 250;
    pub const EXAMPLE_COUNT: usize = 2;
}

pub mod lines {
    pub const ERROR_STEP: i64 = 200;
    pub const REPEAT_STEP: i64 = 60;
    pub const ERROR_REACH: i64 = 3000;
    pub const CONTENT_ERROR_REACH: i64 = 300;
    pub const LESSER_REACH: i64 = 600;
    pub const GRADE_STEP: i64 = 200;
    pub const TOPIC_STEP: i64 = 100;
    pub const RUN_STEP: i64 = 600;
    pub const MATCH_STEP: i64 = 100;
    pub const MATCH_SPREAD: i64 = 600;
    pub const MATCH_REACH: i64 = 2000;
    pub const WEAK_PACE: i64 = 3;
    pub const STRONG_SCORE: i64 = 300;
    pub const STRONG_TERM_SCORE: i64 = 60;
    pub const LEADING_PERCENT: i64 = 60;
    pub const LEAST_SCORE: i64 = 20;
    pub const RELATED_DIVISOR: i64 = 5;
    pub const SEARCH_PERCENT: i64 = 90;
    pub const JOB_WORDS: &[&str] = &["build", "built", "fail", "failur", "error", "run", "ran", "test", "job", "log", "step", "brok", "broken", "wrong", "fix", "check", "suit", "caus", "root", "pipelin", "ci", "workflow", "red", "go"];
    pub fn in_job_words(word: &[u8]) -> bool { matches!(word, b"build" | b"built" | b"fail" | b"failur" | b"error" | b"run" | b"ran" | b"test" | b"job" | b"log" | b"step" | b"brok" | b"broken" | b"wrong" | b"fix" | b"check" | b"suit" | b"caus" | b"root" | b"pipelin" | b"ci" | b"workflow" | b"red" | b"go") }
    pub const TIME_WORDS: &[&str] = &["time", "long", "slow", "slowest", "duration", "timestamp", "minut"];
    pub fn in_time_words(word: &[u8]) -> bool { matches!(word, b"time" | b"long" | b"slow" | b"slowest" | b"duration" | b"timestamp" | b"minut") }
    pub const TIME_QUESTION_COUNT: usize = 8;
    pub const ASIDE_COUNT: usize = 60;
    pub const STEP_REPEAT_COUNT: usize = 24;
    pub const END_REPEAT_COUNT: usize = 2;
    pub const LAST_LINE_DIVISOR: i64 = 20;
    pub const NOTE_COUNT: usize = 2;
    pub const ENTRY_TOKENS: i64 = 30;
    pub const GAP_TOKENS: i64 = 4;
    pub const LINE_DIVISOR: i64 = 5;
    pub const LEAST_EXCERPT_TOKENS: i64 = 60;
    pub const EXCERPT_PERCENT: i64 = 70;
    pub const UNUSED_DIVISOR: i64 = 10;
    pub const NOISE_NOTICE_DIVISOR: i64 = 4;
    pub const COMMONEST_DIVISOR: i64 = 10;
    pub const COMMONEST_COUNT: usize = 3;
    pub const COUNTED_LINE_COUNT: usize = 200;
    pub const MESSAGE_WORD_COUNT: usize = 3;
    pub const SAMPLE_BYTES: usize = 60;
}

pub mod passage {
    pub const NEARBY_BYTES: usize = 160;
    pub const MOST_COUNT: usize = 3;
    pub const PASSAGE_BYTES: usize = 400;
    pub const BOTH_ENDS_BYTES: usize = 300;
    pub const LINE_ENDS_BYTES: usize = 60;
    pub const HEAD_COUNT: usize = 6;
    pub const TAIL_COUNT: usize = 10;
}
