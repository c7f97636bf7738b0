"""Generated from rules.toml by tools/generate_rules.py. Do not edit."""


class locate:
    WIDEST_RECORD_COUNT = 200
    MANY_CONTAINERS_COUNT = 16
    STRAY_SCALAR_COUNT = 10
    ONE_ITEM_COUNT = 8
    FEW_ITEMS_COUNT = 4


class names:
    ID_RANKS = {b'number': (100, 55), b'num': (100, 55), b'iid': (100, 55), b'fullname': (90, 50), b'filename': (90, 50), b'filepath': (90, 50), b'path': (90, 50), b'key': (90, 50), b'id': (80, 66), b'arn': (80, 66), b'identifier': (80, 66), b'name': (72, 50), b'login': (72, 50), b'username': (72, 50), b'slug': (72, 50), b'sku': (72, 50), b'doi': (72, 50), b'isbn': (72, 50), b'symbol': (72, 50), b'uuid': (60, 56), b'uid': (60, 56), b'guid': (60, 56), b'oid': (60, 56), b'version': (60, 56), b'code': (60, 56), b'tag': (60, 56), b'sha': (55, 40), b'hash': (55, 40), b'ref': (55, 40), b'email': (55, 40), b'file': (55, 40)}
    LABEL_RANKS = {b'title': (100, 70), b'subject': (100, 70), b'headline': (100, 70), b'name': (90, 62), b'displayname': (90, 62), b'fullname': (90, 62), b'summary': (86, 60), b'label': (86, 60), b'display': (86, 60), b'message': (80, 55), b'msg': (80, 55), b'description': (70, 55), b'text': (70, 55), b'body': (50, 0), b'content': (50, 0), b'output': (50, 0), b'log': (50, 0), b'line': (50, 0), b'login': (50, 0)}
    STATUS_RANKS = {b'status': (100, 80), b'state': (100, 80), b'phase': (100, 80), b'conclusion': (100, 80), b'severity': (100, 80), b'level': (100, 80), b'health': (100, 80), b'outcome': (100, 80), b'verdict': (100, 80), b'statuscode': (100, 80), b'exitcode': (100, 80), b'levelname': (100, 80), b'result': (90, 70), b'ok': (90, 70), b'success': (90, 70), b'healthy': (90, 70), b'passed': (90, 70), b'valid': (90, 70), b'ready': (90, 70), b'broken': (90, 70), b'failed': (90, 70), b'deprecated': (90, 70), b'yanked': (90, 70), b'action': (60, 40), b'event': (60, 40), b'type': (60, 40), b'kind': (60, 40), b'priority': (60, 40), b'reason': (60, 40), b'category': (60, 40)}
    ID_ENDING_RANK = 45
    PAGING_WORDS = frozenset((b'next', b'cursor', b'total', b'page', b'more', b'offset', b'continue', b'continuation', b'marker', b'truncated', b'pagination', b'paging'))
    DATE_WORDS = frozenset((b'at', b'date', b'time', b'timestamp', b'ts', b't', b'created', b'updated'))
    PATH_WORDS = frozenset((b'path', b'file', b'filename', b'dir', b'url', b'uri', b'href'))
    SECRET_ENDINGS = frozenset((b'password', b'passwd', b'pwd', b'passphrase', b'secret', b'token', b'credential', b'credentials', b'authorization', b'cookie', b'apikey', b'accesskey', b'privatekey', b'secretkey', b'signingkey', b'encryptionkey', b'accountkey', b'secretstring', b'connectionstring', b'sshkey', b'masterkey', b'licensekey', b'authkey', b'clientkey', b'appkey'))
    SECRET_WORDS = frozenset((b'pass', b'pw'))
    SECRET_QUALIFIERS = frozenset((b'value', b'base', b'hash', b'plain', b'raw', b'base64', b'b64', b'old', b'new', b'prod', b'production', b'staging', b'dev', b'test', b'live', b'1', b'2'))


class values:
    STRAY_COUNT = 32
    PLACEHOLDERS = frozenset((b'n/a', b'na', b'#n/a', b'-', b'--', b'\xe2\x80\x93', b'\xe2\x80\x94', b'?', b'none', b'<none>', b'null', b'nil', b'nan', b'undefined', b'unknown', b'<unknown>', b'tbd'))
    TRUE_WORDS = frozenset((b'true', b'yes', b'y', b'on', b'wahr', b'ja', b'vrai', b'oui', b's\xc3\xad', b'verdadero'))
    FALSE_WORDS = frozenset((b'false', b'no', b'n', b'off', b'falsch', b'nein', b'faux', b'non', b'falso'))
    VERSION_KEYS = frozenset((b'version', b'versions', b'ver', b'semver', b'release', b'revision', b'firmware'))
    VERSIONED_KEYS = frozenset((b'python', b'node', b'nodejs', b'go', b'java', b'ruby', b'php', b'perl', b'rust', b'kernel', b'os', b'ios', b'sdk', b'api', b'tag', b'kubernetes'))
    DECIMAL_KEYS = frozenset((b'price', b'prices', b'cost', b'amount', b'total', b'subtotal', b'fee', b'tax', b'balance', b'rate', b'ratio', b'score', b'rating', b'weight', b'average', b'mean'))
    FIRST_STAGES = frozenset((b'dev', b'snapshot'))
    STAGES = {b'a': (b'alpha',), b'alpha': (b'alpha',), b'b': (b'beta',), b'beta': (b'beta',), b'c': (b'rc',), b'rc': (b'rc',), b'pre': (b'rc',), b'preview': (b'rc',)}
    TOTAL_WORDS = frozenset((b'total', b'totals', b'subtotal', b'sum', b'overall', b'all', b'gesamt', b'insgesamt', b'summe', b'gesamtsumme', b'zwischensumme', b'totaal', b'totale', b'totalt', b'somme', b'totaux', b'suma', b'razem', b'\xd0\xb8\xd1\x82\xd0\xbe\xd0\xb3\xd0\xbe', b'\xd0\xb2\xd1\x81\xd0\xb5\xd0\xb3\xd0\xbe', b'\xe5\x90\x88\xe8\xa8\x88', b'\xe5\x90\x88\xe8\xae\xa1', b'\xe6\x80\xbb\xe8\xae\xa1', b'\xe5\xb0\x8f\xe8\xa8\x88', b'\xed\x95\xa9\xea\xb3\x84'))
    MEAN_WORDS = frozenset((b'average', b'averages', b'avg', b'avg.', b'mean', b'durchschnitt', b'mittelwert', b'gemiddelde', b'moyenne', b'promedio', b'media', b'm\xc3\xa9dia', b'\xd1\x81\xd1\x80\xd0\xb5\xd0\xb4\xd0\xbd\xd0\xb5\xd0\xb5', b'\xe5\xb9\xb3\xe5\x9d\x87', b'\xed\x8f\x89\xea\xb7\xa0'))
    FIGURE_WORDS = frozenset((b'median', b'min', b'min.', b'minimum', b'max', b'max.', b'maximum', b'count', b'std', b'stdev', b'stddev', b'deviation', b'variance', b'anzahl'))


class time:
    MONTHS = {b'january': (1, 0), b'jan': (1, 0), b'januar': (1, 0), b'janvier': (1, 0), b'janv': (1, 0), b'enero': (1, 0), b'ene': (1, 0), b'gennaio': (1, 0), b'gen': (1, 0), b'janeiro': (1, 0), b'januari': (1, 0), b'february': (2, 0), b'feb': (2, 0), b'februar': (2, 0), b'f\xc3\xa9vrier': (2, 0), b'f\xc3\xa9vr': (2, 0), b'febrero': (2, 0), b'febbraio': (2, 0), b'fevereiro': (2, 0), b'fev': (2, 0), b'februari': (2, 0), b'march': (3, 0), b'mar': (3, 0), b'm\xc3\xa4rz': (3, 0), b'm\xc3\xa4r': (3, 0), b'mrz': (3, 0), b'mars': (3, 0), b'marzo': (3, 0), b'mar\xc3\xa7o': (3, 0), b'maart': (3, 0), b'mrt': (3, 0), b'april': (4, 0), b'apr': (4, 0), b'avril': (4, 0), b'avr': (4, 0), b'abril': (4, 0), b'abr': (4, 0), b'aprile': (4, 0), b'may': (5, 0), b'mai': (5, 0), b'mayo': (5, 0), b'maggio': (5, 0), b'mag': (5, 0), b'maio': (5, 0), b'mei': (5, 0), b'june': (6, 0), b'jun': (6, 0), b'juni': (6, 0), b'juin': (6, 0), b'junio': (6, 0), b'giugno': (6, 0), b'giu': (6, 0), b'junho': (6, 0), b'july': (7, 0), b'jul': (7, 0), b'juli': (7, 0), b'juillet': (7, 0), b'juil': (7, 0), b'julio': (7, 0), b'luglio': (7, 0), b'lug': (7, 0), b'julho': (7, 0), b'august': (8, 0), b'aug': (8, 0), b'ao\xc3\xbbt': (8, 0), b'agosto': (8, 0), b'ago': (8, 0), b'augustus': (8, 0), b'september': (9, 0), b'sep': (9, 0), b'sept': (9, 0), b'septembre': (9, 0), b'septiembre': (9, 0), b'settembre': (9, 0), b'set': (9, 0), b'setembro': (9, 0), b'october': (10, 0), b'oct': (10, 0), b'oktober': (10, 0), b'okt': (10, 0), b'octobre': (10, 0), b'octubre': (10, 0), b'ottobre': (10, 0), b'ott': (10, 0), b'outubro': (10, 0), b'out': (10, 0), b'november': (11, 0), b'nov': (11, 0), b'novembre': (11, 0), b'noviembre': (11, 0), b'novembro': (11, 0), b'december': (12, 0), b'dec': (12, 0), b'dezember': (12, 0), b'dez': (12, 0), b'd\xc3\xa9cembre': (12, 0), b'd\xc3\xa9c': (12, 0), b'diciembre': (12, 0), b'dic': (12, 0), b'dicembre': (12, 0), b'dezembro': (12, 0)}
    FILLER_WORDS = frozenset((b't', b'at', b'of', b'st', b'nd', b'rd', b'th', b'er', b'de', b'\xc3\xa0', b'um', b'uhr', b'\xe5\xb9\xb4', b'\xe6\x9c\x88', b'\xe6\x97\xa5', b'\xeb\x85\x84', b'\xec\x9b\x94', b'\xec\x9d\xbc', b'mon', b'tue', b'tues', b'wed', b'thu', b'thur', b'thurs', b'fri', b'sat', b'sun', b'monday', b'tuesday', b'wednesday', b'thursday', b'friday', b'saturday', b'sunday', b'montag', b'dienstag', b'mittwoch', b'donnerstag', b'freitag', b'samstag', b'sonntag'))
    ZONES = {b'z': (0, 1), b'ut': (0, 1), b'utc': (0, 1), b'gmt': (0, 1), b'wet': (0, 1), b'cet': (60, 1), b'bst': (60, 1), b'west': (60, 1), b'cest': (120, 1), b'eet': (120, 1), b'sast': (120, 1), b'eest': (180, 1), b'msk': (180, 1), b'sgt': (480, 1), b'hkt': (480, 1), b'awst': (480, 1), b'jst': (540, 1), b'kst': (540, 1), b'aest': (600, 1), b'aedt': (660, 1), b'nzst': (720, 1), b'nzdt': (780, 1), b'brt': (-180, 1), b'edt': (-240, 1), b'est': (-300, 1), b'cdt': (-300, 1), b'mdt': (-360, 1), b'mst': (-420, 1), b'pdt': (-420, 1), b'pst': (-480, 1), b'akdt': (-480, 1), b'akst': (-540, 1), b'hst': (-600, 1)}


class units:
    CURRENCIES = frozenset((b'$', b'\xe2\x82\xac', b'\xc2\xa3', b'\xc2\xa5', b'\xef\xbf\xa5', b'\xe2\x82\xb9', b'\xe2\x82\xa9', b'\xe2\x82\xbd', b'\xe2\x82\xba', b'\xe2\x82\xaa', b'\xe2\x82\xab', b'\xe0\xb8\xbf', b'\xe5\x86\x86', b'\xe5\x85\x83', b'us$', b'r$', b'a$', b'c$', b'ca$', b'au$', b'hk$', b'nz$', b'kr', b'kr.', b'z\xc5\x82', b'k\xc4\x8d', b'rs', b'rs.', b'fr.', b'usd', b'eur', b'gbp', b'jpy', b'chf', b'cad', b'aud', b'nzd', b'cny', b'inr', b'brl', b'mxn', b'sek', b'nok', b'dkk', b'pln', b'czk', b'huf', b'rub', b'krw', b'sgd', b'hkd', b'zar', b'btc', b'eth'))
    DURATION = {b'ns': (1, -9), b'nanos': (1, -9), b'nanosecond': (1, -9), b'nanoseconds': (1, -9), b'us': (1, -6), b'\xc2\xb5s': (1, -6), b'\xce\xbcs': (1, -6), b'micros': (1, -6), b'microsecond': (1, -6), b'microseconds': (1, -6), b'ms': (1, -3), b'msec': (1, -3), b'millis': (1, -3), b'millisecond': (1, -3), b'milliseconds': (1, -3), b's': (1, 0), b'sec': (1, 0), b'secs': (1, 0), b'second': (1, 0), b'seconds': (1, 0), b'm': (60, 0), b'min': (60, 0), b'mins': (60, 0), b'minute': (60, 0), b'minutes': (60, 0), b'h': (3600, 0), b'hr': (3600, 0), b'hrs': (3600, 0), b'hour': (3600, 0), b'hours': (3600, 0), b'd': (86400, 0), b'day': (86400, 0), b'days': (86400, 0), b'w': (604800, 0), b'wk': (604800, 0), b'week': (604800, 0), b'weeks': (604800, 0), b'mo': (2592000, 0), b'month': (2592000, 0), b'months': (2592000, 0), b'y': (31536000, 0), b'yr': (31536000, 0), b'yrs': (31536000, 0), b'year': (31536000, 0), b'years': (31536000, 0)}
    MULTIPLE = {b'st': (1, 0), b'nd': (1, 0), b'rd': (1, 0), b'th': (1, 0), b'hundred': (1, 2), b'k': (1, 3), b'thousand': (1, 3), b'tsd.': (1, 3), b'm': (1, 6), b'mn': (1, 6), b'million': (1, 6), b'millions': (1, 6), b'mio': (1, 6), b'mio.': (1, 6), b'b': (1, 9), b'bn': (1, 9), b'billion': (1, 9), b'billions': (1, 9), b'mrd': (1, 9), b'mrd.': (1, 9), b't': (1, 12), b'trillion': (1, 12)}
    SIZE = {b'b': (1, 0), b'byte': (1, 0), b'bytes': (1, 0), b'k': (1, 3), b'kb': (1, 3), b'ko': (1, 3), b'kilobyte': (1, 3), b'kilobytes': (1, 3), b'm': (1, 6), b'mb': (1, 6), b'mo': (1, 6), b'megabyte': (1, 6), b'megabytes': (1, 6), b'g': (1, 9), b'gb': (1, 9), b'go': (1, 9), b'gigabyte': (1, 9), b'gigabytes': (1, 9), b't': (1, 12), b'tb': (1, 12), b'to': (1, 12), b'terabyte': (1, 12), b'terabytes': (1, 12), b'p': (1, 15), b'pb': (1, 15), b'ki': (1024, 0), b'kib': (1024, 0), b'mi': (1048576, 0), b'mib': (1048576, 0), b'gi': (1073741824, 0), b'gib': (1073741824, 0), b'ti': (1099511627776, 0), b'tib': (1099511627776, 0), b'pi': (1125899906842624, 0), b'pib': (1125899906842624, 0)}
    CORES = {b'n': (1, -9), b'u': (1, -6), b'm': (1, -3), b'core': (1, 0), b'cores': (1, 0)}
    PREFIXES = frozenset((b'n', b'u', b'm', b'k', b'K', b'M', b'G', b'T', b'P', b'Ki', b'Mi', b'Gi', b'Ti', b'Pi'))
    LENGTH = {b'mm': (1, -3), b'cm': (1, -2), b'm': (1, 0), b'meter': (1, 0), b'meters': (1, 0), b'metre': (1, 0), b'metres': (1, 0), b'km': (1, 3), b'kilometer': (1, 3), b'kilometers': (1, 3), b'kilometre': (1, 3), b'kilometres': (1, 3), b'in': (254, -4), b'inch': (254, -4), b'inches': (254, -4), b'ft': (3048, -4), b'foot': (3048, -4), b'feet': (3048, -4), b'mi': (1609344, -3), b'mile': (1609344, -3), b'miles': (1609344, -3)}
    MASS = {b'\xc2\xb5g': (1, -6), b'\xce\xbcg': (1, -6), b'mcg': (1, -6), b'mg': (1, -3), b'g': (1, 0), b'gram': (1, 0), b'grams': (1, 0), b'kg': (1, 3), b'kilo': (1, 3), b'kilos': (1, 3), b'kilogram': (1, 3), b'kilograms': (1, 3), b't': (1, 6), b'tonne': (1, 6), b'tonnes': (1, 6), b'oz': (28349523125, -9), b'ounce': (28349523125, -9), b'ounces': (28349523125, -9), b'lb': (45359237, -5), b'lbs': (45359237, -5), b'pound': (45359237, -5), b'pounds': (45359237, -5)}
    VOLUME = {b'ml': (1, -3), b'cl': (1, -2), b'dl': (1, -1), b'l': (1, 0), b'liter': (1, 0), b'liters': (1, 0), b'litre': (1, 0), b'litres': (1, 0)}
    FREQUENCY = {b'hz': (1, 0), b'khz': (1, 3), b'mhz': (1, 6), b'ghz': (1, 9)}
    ENERGY = {b'wh': (1, 0), b'kwh': (1, 3), b'mwh': (1, 6), b'gwh': (1, 9)}
    RATE = {b'bps': (1, 0), b'bit/s': (1, 0), b'kbps': (1, 3), b'kbit/s': (1, 3), b'mbps': (1, 6), b'mbit/s': (1, 6), b'gbps': (1, 9), b'gbit/s': (1, 9), b'b/s': (8, 0), b'kb/s': (8, 3), b'mb/s': (8, 6), b'gb/s': (8, 9), b'kib/s': (8192, 0), b'mib/s': (8388608, 0), b'gib/s': (8589934592, 0)}
    SHARE = {b'%': (1, 0), b'percent': (1, 0), b'pct': (1, 0), b'\xe2\x80\xb0': (1, -1)}
    DURATION_KEYS = frozenset((b'duration', b'elapsed', b'age', b'uptime', b'runtime', b'length', b'latency', b'timeout'))
    SIZE_KEYS = frozenset((b'size', b'memory', b'mem', b'disk', b'storage', b'used', b'avail', b'capacity'))
    CORE_KEYS = frozenset((b'cpu', b'cpus', b'cores'))


class query:
    STOP_WORDS = frozenset((b'about', b'after', b'again', b'ahead', b'all', b'also', b'am', b'an', b'and', b'any', b'anywhere', b'are', b'as', b'at', b'be', b'been', b'before', b'but', b'by', b'can', b'check', b'could', b'currently', b'did', b'do', b'does', b'doesn', b'don', b'each', b'every', b'fetch', b'find', b'for', b'from', b'get', b'give', b'go', b'had', b'has', b'have', b'he', b'hello', b'her', b'here', b'hi', b'his', b'how', b'if', b'in', b'into', b'is', b'isn', b'it', b'its', b'just', b'know', b'let', b'list', b'll', b'look', b'many', b'me', b'might', b'much', b'my', b'need', b'never', b'now', b'of', b'ok', b'okay', b'not', b'on', b'one', b'other', b'ones', b'only', b'or', b'our', b'per', b'please', b're', b'see', b'she', b'should', b'show', b'so', b'some', b'still', b'sure', b'tell', b'than', b'thank', b'thanks', b'that', b'the', b'their', b'them', b'then', b'there', b'these', b'they', b'this', b'those', b'to', b'try', b'us', b've', b'very', b'want', b'was', b'we', b'well', b'were', b'what', b'when', b'where', b'which', b'while', b'who', b'whose', b'why', b'will', b'with', b'would', b'yeah', b'yes', b'you', b'your', b'el', b'la', b'las', b'los', b'de', b'del', b'en', b'es', b'que', b'qu\xc3\xa9', b'hay', b'una', b'por', b'para', b'qual', b'il', b'di', b'che', b'nelle', b'le', b'les', b'des', b'du', b'est', b'dans', b'der', b'das', b'ist', b'und', b'ein', b'eine', b'von', b'mit', b'welche', b'\xd0\xbd\xd0\xb0', b'\xd0\xbf\xd0\xbe', b'\xd1\x87\xd1\x82\xd0\xbe', b'\xd0\xba\xd0\xb0\xd0\xba', b'\xd1\x8d\xd1\x82\xd0\xbe', b'\xd0\xb4\xd0\xbb\xd1\x8f', b'\xd0\xb8\xd0\xb7', b'\xd0\xbd\xd0\xb5', b'\xd0\xba\xd1\x82\xd0\xbe', b'\xd0\xb3\xd0\xb4\xd0\xb5'))
    IMPLIED_KEYS = {b'when': (b'date', b'time', b'creat'), b'who': (b'user', b'author', b'owner'), b'whose': (b'user', b'author', b'owner'), b'author': (b'user',), b'authors': (b'user',), b'creator': (b'user',), b'why': (b'reason', b'messag'), b'link': (b'url',), b'opened': (b'creat',), b'filed': (b'creat',), b'placed': (b'creat',), b'raised': (b'creat',), b'temperature': (b'temp',), b'temperatures': (b'temp',), b'logged': (b'login',), b'language': (b'lang',), b'languages': (b'lang',), b'ram': (b'mem', b'memor', b'ram'), b'memory': (b'mem', b'memor', b'ram'), b'description': (b'desc',), b'descriptions': (b'desc',), b'quantity': (b'qty',), b'quantities': (b'qty',), b'address': (b'addr',), b'addresses': (b'addr',), b'destination': (b'dest',), b'destinations': (b'dest',), b'department': (b'dept',), b'departments': (b'dept',), b'environment': (b'env',), b'environments': (b'env',), b'organization': (b'org',), b'organizations': (b'org',), b'organisation': (b'org',), b'organisations': (b'org',), b'repository': (b'repo',), b'repositories': (b'repo',), b'popular': (b'star', b'stargazer', b'popular', b'download', b'view', b'lik', b'scor', b'rating'), b'famous': (b'star', b'stargazer', b'popular', b'download', b'view', b'lik', b'scor', b'rating'), b'liked': (b'star', b'stargazer', b'popular', b'download', b'view', b'lik', b'scor', b'rating'), b'discussion': (b'comment', b'repl'), b'discussed': (b'comment', b'repl'), b'busiest': (b'comment', b'repl'), b'expensive': (b'pric', b'cost'), b'cheap': (b'pric', b'cost'), b'cheapest': (b'pric', b'cost'), b'cheaper': (b'pric', b'cost')}
    CANDIDATE_COUNT = 512
    EDGE_COUNT = 8
    TELLING_EDGE_BONUS = 12
    TELLING_LENGTH_COUNT = 10
    TELLING_ID_BONUS = 12
    TELLING_REPEAT_BONUS = 3
    TELLING_WEAK_PENALTY = 8
    TELLING_HIT_DIVISOR = 8


class search:
    ALARM_WORDS = frozenset((b'abort', b'cannot', b'crash', b'critical', b'denied', b'error', b'exception', b'fail', b'fatal', b'fehler', b'firing', b'killed', b'not ok', b'panic', b'refused', b'segmentation fault', b'timed out', b'traceback', b'unable', b'unhealthy'))
    INFLECTED_ALARM_WORDS = frozenset((b'\xd0\xbe\xd1\x88\xd0\xb8\xd0\xb1\xd0\xba',))
    UNSPACED_ALARM_WORDS = frozenset((b'\xe9\x94\x99\xe8\xaf\xaf', b'\xe5\xa4\xb1\xe8\xb4\xa5', b'\xe3\x82\xa8\xe3\x83\xa9\xe3\x83\xbc'))
    WARNING_WORDS = frozenset((b'warn',))
    CUT_WORDS = frozenset((b'truncated', b'omitted', b'clipped', b'elided', b'not shown'))
    INFLECTIONS = frozenset((b's', b'es', b'd', b'ed', b'ing'))
    DERIVATIONS = frozenset((b'e', b'ee', b'ees', b'y', b'ies', b'ied', b'er', b'ers', b'or', b'ors', b'ion', b'ions', b'ation', b'ure', b'ures', b'ment', b'ings', b'al', b'ally', b'ful', b'ly', b'stamp'))
    OPENING_WORD_BYTES = 6
    SHORT_STRING_BYTES = 100
    PHRASE_GAP_BYTES = 8
    ANYWHERE_WORTH = 2
    SHORT_WORTH = 2
    EXACT_WORTH = 3
    PHRASE_WORTH = 3


class sample:
    MEDIUM_ITEM_BYTES = 600
    MEDIUM_SAMPLE_ITEMS = 12
    LARGE_ITEM_BYTES = 3000
    LARGE_SAMPLE_ITEMS = 8
    HEADING_KEYS = frozenset((b'columns', b'cols', b'headers', b'header', b'fields'))
    WRAPPER_PERCENT = 80


class column:
    VERDICT_RANK = 80
    SHORT_LENGTH = 32
    PROSE_LENGTH = 80
    STATUS_VALUES = 6
    STATUS_PARTS = frozenset((b'name', b'code', b'value'))
    USELESS_PENALTY = 150
    URL_PENALTY = 60
    OPAQUE_PENALTY = 55
    OPAQUE_LENGTH = 20
    CONTAINER_PENALTY = 30
    FLAG_PENALTY = 10
    NAME_DIVISOR = 3
    DEPTH_PENALTY = 15
    LENGTH_DIVISOR = 4
    MOST_LENGTH_PENALTY = 20
    EMPTY_PENALTY = 100
    CONSTANT_PENALTY = 45
    SEVERAL_PENALTY = 25
    BOILERPLATE_PENALTY = 30
    ASKED_BONUS = 30


class roles:
    DEPTH_PENALTY = 15
    ID_BASE = 30
    ID_WORD_RANK = 20
    ID_SURE_RANK = 80
    ID_LONGEST = 256
    ID_LONG_NUMBER_LENGTH = 14
    ID_LONG_NUMBER_PENALTY = 12
    ID_OF_OWNER_BONUS = 14
    ID_OF_LIST_BONUS = 8
    ID_LENGTH_DIVISOR = 8
    ID_REPEAT_PENALTY = 20
    ID_GAP_PENALTY = 30
    LABEL_PROSE_RANK = 30
    LABEL_LONGEST = 300
    LABEL_PROSE_BONUS = 5
    LABEL_DEPTH_PENALTY = 28
    LABEL_REPEAT_PENALTY = 30
    LABEL_GAP_PENALTY = 60
    LABEL_LEAST_BESIDE_NAME = 45
    LABEL_LEAST = 10
    CATEGORY_RANK = 60
    CONSTANT_STATUS_PENALTY = 30
    STATUS_COUNT = 2


class census:
    VALUE_COUNT = 12
    ASKED_VALUE_COUNT = 4096
    COUNTED_BYTES = 200
    HOLDER_ITEMS = 16
    RARE_ITEMS = 40
    MINORITY_ITEMS = 5
    RARE_KEY_ITEMS = 12
    CATEGORY_COUNT = 3
    OLD_KEYS = frozenset((b'before', b'old', b'previous', b'prior', b'from', b'expected'))
    NEW_KEYS = frozenset((b'after', b'new', b'current', b'planned', b'to', b'actual'))
    COMPARED_COUNT = 200


class matches:
    EXAMINED_ITEMS = 48
    LEAST_SCORE = 25
    SIZE_TOLERANCE = 64
    FIELD_TERM_DIVISOR = 4
    EQUAL_PERCENT = 80
    SCOPE_PERCENT = 90
    SCORE_PER_WORD = 100
    HELD_WORDS_PERCENT = 170
    LEAST_CONFIDENCE = 20
    LESSER_TERM_DIVISOR = 2
    EARLIER_TERM_DIVISOR = 4
    TELLING_COUNT = 3
    PRECISE_SCORE = 200


class naming:
    MOST_COUNT = 4
    KEY_BONUS = 40
    OWNER_BONUS = 28
    IMPLIED_KEY_PENALTY = 15
    IMPLIED_OWNER_PENALTY = 5
    PLURAL_BONUS = 5
    INDIRECT_PENALTY = 25
    LABEL_DIVISOR = 20
    EXTRA_WORD_PENALTY = 14
    DEPTH_PENALTY = 3
    VARIETY_BONUS = 12
    GAP_PENALTY = 12
    CONSTANT_PENALTY = 15
    SEVERAL_PENALTY = 15
    LEAST = 16


class ask:
    QUESTION_TERM_COUNT = 24
    BRIEF_TERM_COUNT = 8
    GUESS_TERM_COUNT = 12
    LOOKUP_ITEMS = 4
    SURE_CONFIDENCE = 50
    RELATED_PERCENT = 50
    ALTERNATIVE_STRIDE = 3
    LOCATED_COUNT = 4
    CATEGORY_COUNT = 6
    SAID_VALUE_COUNT = 4
    DENIED_STRIDE = 8
    ALTERNATIVE_ITEMS = 12
    NOTHING_WORDS = frozenset((b'null', b'false', b'no', b'n', b'none', b'n/a', b'-', b'0', b'[]', b'{}'))


class guess:
    VARIETY_BONUS = 50
    SAID_BONUS = 120
    EXTRA_WORD_PENALTY = 20
    IMPLIED_BONUS = 70
    FIT_BONUS = 60
    CALENDAR_WORDS = frozenset((b'year', b'month', b'week', b'day', b'hour', b'date'))
    TRIED_COUNT = 6
    SHOWN_COUNT = 3
    STRIDE_DIVISOR = 30
    DOUBTFUL_STRIDE = 3
    EXTREME_ITEMS = 10
    HEDGE_ITEMS = 3
    GROUP_COUNT = 24


class notable:
    FIRST_ROUND_ITEMS = 4
    STATED_FAILURE_SCORE = 50
    DISTINCT_FAILURE_SCORE = 200
    FAILURE_BYTES = 100


class spend:
    SPARE_PERCENT = 20
    HOPE_PERCENT = 112
    CHEAP_LENGTH = 32
    NARROW_LENGTH = 80
    NARROW_COUNT = 12
    SECOND_COLUMN_PRIORITY = 55
    COLUMN_COUNT = 48
    FIRST_ITEMS = 3
    FEW_ITEMS = 12
    MANY_ITEMS = 40
    MATCHES_PERCENT = 95
    BRIEF_PERCENT = 85
    PASSAGE_CONFIDENCE = 50
    RESERVE_PERCENT = 12
    NOTABLE_PERCENT = 25
    ONWARD_PERCENT = 70
    URGENT_PERCENT = 40
    LEAST_PERCENT = 5
    PROSE_DIVISOR = 12
    PROSE_CHARS = 1200
    EXTRA_COUNT = 6
    SHORTENED_TOKENS = 50
    MISS_COUNT = 3
    WATCHED_COUNT = 10
    HUGE_ITEMS = 100000
    ASKED_FACTS_PERCENT = 25
    FACTS_PERCENT = 14
    LEAST_FACTS_TOKENS = 60
    LEAST_HIDDEN_TOKENS = 16
    HIDDEN_TOKENS = 150
    GAPS_PERCENT = 10
    GAPS_TOKENS = 5
    IDS_PERCENT = 25
    NAMES_PERCENT = 95
    START_TURN_COUNT = 5
    OPENING_ITEMS = 10
    GOOD_PRIORITY = 90
    USEFUL_PRIORITY = 30
    UNSPENT_PERCENT = 12
    DEEPENED_TOKENS = 120


class ids:
    NAMED_PERCENT = 10
    RANGE_FACTOR = 4
    TRIED_COUNT = 12
    HOPE_PERCENT = 150


class facts:
    HEADER_TOKENS = 16
    SHOWN_TOKENS = 4
    MORE_TOKENS = 7
    EXPLANATION_DIVISOR = 6
    STATED_CONFIDENCE = 50
    NOWHERE_TERM_COUNT = 12
    NOWHERE_COUNT = 3
    COMMONEST_COUNT = 5
    ASKED_COUNT = 12
    UNSUMMED_WORDS = frozenset((b'year', b'month', b'day', b'hour', b'port', b'index', b'rank', b'line', b'version'))
    GROUP_COUNT = 24
    SAME_CHARS = 320
    NAME_BYTES = 64
    NAMED_TIE_COUNT = 3
    MISS_COUNT = 3


class cells:
    KEPT_CHARS = 320
    OPENING_BYTES = 24
    SKIPPED_BYTES = 8


class record:
    SMALL_CONTAINER_BYTES = 64
    SMALL_STRING_BYTES = 200
    IMPLIED_DIVISOR = 2
    OLD_NEWS_DIVISOR = 6
    LONE_FACTOR = 2
    INHERITED_PERCENT = 75
    KEY_DIVISOR = 2
    VALUE_DIVISOR = 3
    ABOVE_DIVISOR = 4
    BESIDE_DIVISOR = 8
    FAILING_LOG_BONUS = 150
    FAILURE_FIELD_BONUS = 60
    FAILURE_VALUE_BONUS = 30
    DEPTH_PENALTY = 14
    NAME_PERCENT = 40
    PAGING_BONUS = 50
    EMPTY_PENALTY = 35
    USELESS_PENALTY = 70
    URL_PENALTY = 25
    CONTAINER_PENALTY = 10
    DATE_BONUS = 8
    LENGTH_DIVISOR = 10
    LARGE_PENALTY = 10
    IDENTITY_BONUS = 1000
    ESSENTIAL_BONUS = 10
    ENVELOPE_BONUS = 35
    NESTED_DIVISOR = 20
    MODEST_DIVISOR = 4
    ENVELOPE_MINOR_DIVISOR = 12
    AFTER_STUBS_PERCENT = 75
    CONTAINER_TOKENS = 60
    STRING_TOKENS = 24
    BASE_WEIGHT = 40
    PROSE_WEIGHT = 200
    SCALARS_DIVISOR = 4
    RELEVANCE_CAP = 300
    RELEVANCE_DIVISOR = 40


class nested:
    TIGHT_TOKENS = 120
    TIGHT_ITEMS = 12
    PARALLEL_ITEMS = 12
    DOCUMENT_TOKENS = 80
    LOG_TOKENS = 200
    LOG_LINE_COUNT = 12


class marks:
    ERROR_WORDS = frozenset((b'error', b'errors', b'err', b'fail', b'failed', b'failing', b'failure', b'failures', b'fatal', b'panic', b'panicked', b'exception', b'traceback', b'critical', b'aborted', b'segmentation', b'fehler'))
    MENTION_WORDS = frozenset((b'cannot', b'not', b'such', b'unable', b'undefined', b'denied', b'refused', b'crashed', b'expected', b'unexpected', b'missing', b'invalid', b'killed', b'timed', b'fails', b'assert', b'assertion', b'unhealthy'))
    WARNING_WORDS = frozenset((b'warn', b'warning'))
    PASS_WORDS = frozenset((b'ok', b'pass', b'passed', b'skip', b'skipped', b'xfail'))
    COUNTED_WORDS = frozenset((b'passed', b'passing', b'failed', b'failing', b'failure', b'failures', b'error', b'errors', b'tests', b'examples', b'assertions'))
    LEVEL_WORDS = frozenset((b'info', b'debug', b'trace', b'notice'))
    EXIT_WORDS = frozenset((b'exit', b'exited'))
    JOB_ENDS = frozenset((b'build exited', b'Job failed'))
    PROGRESS_WORDS = frozenset((b'Downloaded', b'Installed', b'Compiled', b'Fetched'))
    TICKS = frozenset((b'\xe2\x9c\x93', b'\xe2\x9c\x94', b'\xe2\x88\x9a'))
    CROSSES = frozenset((b'\xe2\x9c\x97', b'\xe2\x9c\x96', b'\xe2\x9c\x98', b'\xe2\x9c\x95', b'\xe2\x9d\x8c', b'\xe2\x97\x8f'))


class kinds:
    COMMON_COUNT = 12
    RARE_COUNT = 12
    CROWD_COUNT = 3
    OUTLIER_COUNT = 30
    RECORD_COUNT = 3
    RECORD_PERCENT = 90


class genre:
    CALM_COUNT = 5
    MANY_PASSES_COUNT = 100
    CLOSING_COUNT = 5
    STATUS_COUNT = 3
    FOLDER_COUNT = 40
    TITLE_COUNT = 3
    STEP_COUNT = 3


class weights:
    VERDICT = 48
    SUMMARIES = 20
    ERRORS = (70, 70, 4, 6)
    REPEATS = (14, 25, 1, 2)
    LESSER = (12, 20, 0, 0)
    RELATED = (30, 30, 100, 35)
    START = (2, 12, 35, 100)
    START_LEAD = (0, 30, 60, 330)
    LEAD_PERCENT = 65
    STRONG_LEAD_DIVISOR = 3
    END = (1, 25, 5, 5)
    RARE = (0, 30, 4, 6)
    OUTLINE = (0, 0, 14, 11)
    STRONG = 100
    WHOLE_FACTOR = 12


class blocks:
    SEED_DIVISOR = 3
    LONGEST_BYTES = 120
    BELOW_FACTOR = 2
    ABOVE_FACTOR = 4
    BREAK_PENALTY = 250
    EXAMPLE_COUNT = 2


class lines:
    ERROR_STEP = 200
    REPEAT_STEP = 60
    ERROR_REACH = 3000
    CONTENT_ERROR_REACH = 300
    LESSER_REACH = 600
    GRADE_STEP = 200
    TOPIC_STEP = 100
    RUN_STEP = 600
    MATCH_STEP = 100
    MATCH_SPREAD = 600
    MATCH_REACH = 2000
    WEAK_PACE = 3
    STRONG_SCORE = 300
    STRONG_TERM_SCORE = 60
    LEADING_PERCENT = 60
    LEAST_SCORE = 20
    RELATED_DIVISOR = 5
    SEARCH_PERCENT = 90
    JOB_WORDS = frozenset((b'build', b'built', b'fail', b'failur', b'error', b'run', b'ran', b'test', b'job', b'log', b'step', b'brok', b'broken', b'wrong', b'fix', b'check', b'suit', b'caus', b'root', b'pipelin', b'ci', b'workflow', b'red', b'go'))
    TIME_WORDS = frozenset((b'time', b'long', b'slow', b'slowest', b'duration', b'timestamp', b'minut'))
    TIME_QUESTION_COUNT = 8
    ASIDE_COUNT = 60
    STEP_REPEAT_COUNT = 24
    END_REPEAT_COUNT = 2
    LAST_LINE_DIVISOR = 20
    NOTE_COUNT = 2
    ENTRY_TOKENS = 30
    GAP_TOKENS = 4
    LINE_DIVISOR = 5
    LEAST_EXCERPT_TOKENS = 60
    EXCERPT_PERCENT = 70
    UNUSED_DIVISOR = 10
    NOISE_NOTICE_DIVISOR = 4
    COMMONEST_DIVISOR = 10
    COMMONEST_COUNT = 3
    COUNTED_LINE_COUNT = 200
    MESSAGE_WORD_COUNT = 3
    SAMPLE_BYTES = 60


class passage:
    NEARBY_BYTES = 160
    MOST_COUNT = 3
    PASSAGE_BYTES = 400
    BOTH_ENDS_BYTES = 300
    LINE_ENDS_BYTES = 60
    HEAD_COUNT = 6
    TAIL_COUNT = 10
