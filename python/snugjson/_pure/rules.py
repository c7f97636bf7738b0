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
    SECRET_ENDINGS = frozenset((b'password', b'passwd', b'pwd', b'passphrase', b'secret', b'token', b'credential', b'credentials', b'authorization', b'cookie', b'apikey', b'accesskey', b'privatekey', b'secretkey', b'signingkey', b'encryptionkey', b'accountkey', b'secretstring', b'connectionstring'))


class query:
    STOP_WORDS = frozenset((b'about', b'after', b'all', b'also', b'am', b'an', b'and', b'any', b'anywhere', b'are', b'as', b'at', b'be', b'been', b'before', b'but', b'by', b'can', b'could', b'currently', b'did', b'do', b'does', b'doesn', b'don', b'each', b'every', b'fetch', b'find', b'for', b'from', b'get', b'give', b'had', b'has', b'have', b'he', b'hello', b'her', b'here', b'hi', b'his', b'how', b'if', b'in', b'into', b'is', b'isn', b'it', b'its', b'just', b'know', b'let', b'list', b'll', b'look', b'many', b'me', b'might', b'much', b'my', b'need', b'of', b'okay', b'not', b'on', b'one', b'other', b'ones', b'only', b'or', b'our', b'per', b'please', b're', b'see', b'she', b'should', b'show', b'so', b'some', b'still', b'sure', b'tell', b'than', b'thank', b'thanks', b'that', b'the', b'their', b'them', b'then', b'there', b'these', b'they', b'this', b'those', b'to', b'us', b've', b'very', b'want', b'was', b'we', b'well', b'were', b'what', b'when', b'where', b'which', b'while', b'who', b'whose', b'why', b'will', b'with', b'would', b'yes', b'you', b'your', b'\xd0\xbd\xd0\xb0', b'\xd0\xbf\xd0\xbe', b'\xd1\x87\xd1\x82\xd0\xbe', b'\xd0\xba\xd0\xb0\xd0\xba', b'\xd1\x8d\xd1\x82\xd0\xbe', b'\xd0\xb4\xd0\xbb\xd1\x8f', b'\xd0\xb8\xd0\xb7', b'\xd0\xbd\xd0\xb5', b'\xd0\xba\xd1\x82\xd0\xbe', b'\xd0\xb3\xd0\xb4\xd0\xb5'))
    QUANTIFIERS = frozenset((b'each', b'every', b'all', b'these', b'per'))
    IMPLIED_KEYS = {b'when': (b'date', b'time', b'creat'), b'who': (b'user', b'author', b'owner'), b'whose': (b'user', b'author', b'owner'), b'author': (b'user',), b'authors': (b'user',), b'creator': (b'user',), b'why': (b'reason', b'messag'), b'link': (b'url',), b'popular': (b'star', b'stargazer', b'popular', b'download', b'view', b'lik', b'scor', b'rating'), b'famous': (b'star', b'stargazer', b'popular', b'download', b'view', b'lik', b'scor', b'rating'), b'liked': (b'star', b'stargazer', b'popular', b'download', b'view', b'lik', b'scor', b'rating'), b'discussion': (b'comment', b'repl'), b'discussed': (b'comment', b'repl'), b'busiest': (b'comment', b'repl'), b'longest': (b'duration', b'elapsed', b'latenc', b'time', b'length'), b'longer': (b'duration', b'elapsed', b'latenc', b'time', b'length'), b'shortest': (b'duration', b'elapsed', b'latenc', b'time', b'length'), b'shorter': (b'duration', b'elapsed', b'latenc', b'time', b'length'), b'slowest': (b'duration', b'elapsed', b'latenc', b'time', b'length'), b'slower': (b'duration', b'elapsed', b'latenc', b'time', b'length'), b'fastest': (b'duration', b'elapsed', b'latenc', b'time', b'length'), b'faster': (b'duration', b'elapsed', b'latenc', b'time', b'length'), b'largest': (b'size', b'byte', b'amount', b'total'), b'larger': (b'size', b'byte', b'amount', b'total'), b'biggest': (b'size', b'byte', b'amount', b'total'), b'bigger': (b'size', b'byte', b'amount', b'total'), b'smallest': (b'size', b'byte', b'amount', b'total'), b'smaller': (b'size', b'byte', b'amount', b'total'), b'heaviest': (b'size', b'byte', b'amount', b'total'), b'oldest': (b'year',), b'newest': (b'year',), b'earliest': (b'year',), b'latest': (b'year',), b'expensive': (b'pric', b'cost', b'amount', b'total'), b'cheapest': (b'pric', b'cost', b'amount', b'total'), b'cheaper': (b'pric', b'cost', b'amount', b'total')}
    GREATEST_WORDS = frozenset((b'most', b'highest', b'largest', b'biggest', b'greatest', b'longest', b'slowest', b'heaviest', b'busiest', b'maximum', b'max', b'top', b'peak', b'best', b'worst'))
    LEAST_WORDS = frozenset((b'least', b'lowest', b'smallest', b'shortest', b'fastest', b'cheapest', b'fewest', b'minimum', b'min', b'negative'))
    NEWEST_WORDS = frozenset((b'newest', b'latest', b'recent', b'recently', b'last'))
    OLDEST_WORDS = frozenset((b'oldest', b'earliest', b'first'))
    ABOVE_WORDS = frozenset((b'over', b'above', b'more', b'exceed', b'exceeds', b'exceeded', b'passed', b'greater', b'larger', b'bigger', b'higher', b'longer', b'slower'))
    BELOW_WORDS = frozenset((b'under', b'below', b'less', b'fewer', b'smaller', b'lower', b'shorter', b'faster', b'cheaper'))
    AFTER_WORDS = frozenset((b'after', b'since', b'later', b'newer'))
    BEFORE_WORDS = frozenset((b'before', b'earlier', b'older', b'until'))
    LIMIT_WORDS = frozenset((b'than', b'hundred', b'thousand', b'million', b'billion'))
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
    DERIVATIONS = frozenset((b'e', b'y', b'ies', b'ied', b'er', b'ers', b'or', b'ors', b'ion', b'ions', b'ation', b'ure', b'ures', b'ment', b'ings', b'al', b'ly', b'stamp'))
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
    STATUS_VALUES = 6
    STATUS_PARTS = frozenset((b'name', b'code', b'value'))
    USELESS_PENALTY = 150
    URL_PENALTY = 60
    OPAQUE_PENALTY = 55
    OPAQUE_LENGTH = 20
    STAMP_CHARS = 8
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
    LABEL_DEPTH_PENALTY = 22
    LABEL_REPEAT_PENALTY = 20
    LABEL_GAP_PENALTY = 60
    LABEL_LEAST_BESIDE_NAME = 45
    LABEL_LEAST = 10
    CATEGORY_RANK = 60
    CONSTANT_STATUS_PENALTY = 30
    STATUS_COUNT = 2
    NAMED_COUNT = 4
    NAMED_KEY_BONUS = 40
    NAMED_OWNER_BONUS = 28
    NAMED_IMPLIED_KEY_PENALTY = 15
    NAMED_IMPLIED_OWNER_PENALTY = 5
    NAMED_PLURAL_BONUS = 5
    NAMED_INDIRECT_PENALTY = 25
    NAMED_LABEL_DIVISOR = 20
    NAMED_EXTRA_WORD_PENALTY = 14
    NAMED_DEPTH_PENALTY = 3
    NAMED_VARIETY_BONUS = 12
    NAMED_CONSTANT_PENALTY = 15
    NAMED_SEVERAL_PENALTY = 15
    NAMED_LEAST = 16
    SORTED_COUNT = 3
    SORTED_BONUS = 100
    SORTED_VARIETY_BONUS = 50
    EXTREME_ITEMS = 10
    PAST_LIMIT_ITEMS = 64
    OTHER_EXTREME_ITEMS = 3
    SHORT_QUERY_COUNT = 24


class census:
    WATCHED_COUNT = 20
    SPAN_COUNT = 4
    VALUE_COUNT = 12
    NAMED_VALUE_COUNT = 40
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
    LEAST_CONFIDENCE = 20
    LESSER_TERM_DIVISOR = 2
    TELLING_COUNT = 3
    PRECISE_SCORE = 200


class pick:
    RELATED_PERCENT = 50
    CONTENDERS = 4
    CONTENDER_TOKENS = 150
    COMMON_MATCH_DIVISOR = 3
    COMMON_DIVISOR = 4
    SHRUNK_MATCHES = 5
    BEST_SHRUNK_TOKENS = 30
    SHRUNK_TOKENS = 120
    CLEAR_PERCENT = 150
    CLEAR_SHARE_PERCENT = 150
    FRAME_TOKENS = 44
    BARE_FRAME_TOKENS = 24
    GAP_TOKENS = 10
    ROWS_PERCENT = 110
    RUNNER_UP_ITEMS = 12
    RUNNER_UP_PERCENT = 30
    ASKED_CONFIDENCE = 50
    FIRST_ROUND_ITEMS = 4
    FAILURES_DIVISOR = 4
    FAILURE_TOKENS = 60
    STATED_FAILURE_SCORE = 50
    DISTINCT_FAILURE_SCORE = 200
    FAILURE_BYTES = 100


class share:
    SURE_CONFIDENCE = 50
    FEW_MATCHES_COUNT = 4
    SHORT_QUERY_COUNT = 24
    CHEAP_LENGTH = 32
    EXPLANATION_DIVISOR = 8
    SHORTEST_ROW_BYTES = 20
    OPENING_ITEMS = 10
    OPENING_DIVISOR = 6
    LONG_CHARS = 160
    SURVEY_NOTABLE_DIVISOR = 20
    LOG_NOTABLE_DIVISOR = 2
    NOTABLE_DIVISOR = 4
    FIRST_NOTABLE_ITEMS = 4
    ASKED_PERCENT = 90
    URGENT_PERCENT = 75
    SLACK_TOKENS = 8
    OVERDRAFT_TOKENS = 24
    FACTS_DIVISOR = 12
    DROPPING_FACTS_DIVISOR = 7
    LEAST_FACTS_TOKENS = 80
    SURVEY_FACTS_DIVISOR = 20
    SECOND_COLUMN_PRIORITY = 55
    GOOD_PRIORITY = 90
    USEFUL_PRIORITY = 30
    END_DIVISOR = 3
    START_TURN_COUNT = 5
    IDS_PERCENT = 25
    NAMES_PERCENT = 95
    NAMED_PERCENT = 10
    RANGE_FACTOR = 4
    UNSPENT_DIVISOR = 8
    UNSPENT_PERCENT = 40
    SHARING_ITEMS = 48
    SHARING_TOKENS = 40


class facts:
    HEADER_TOKENS = 9
    STATED_CONFIDENCE = 50
    COUNTED_RANK = 60
    SAME_CHARS = 320
    NAME_BYTES = 64
    NAMED_TIE_COUNT = 3
    MISS_COUNT = 3
    HIDDEN_DIVISOR = 20
    HIDDEN_TOKENS = 150


class draft:
    FULL_PERCENT = 87
    REFILL_PERCENT = 97


class cells:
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


class lines:
    EDGE_PERCENT = 8
    START_PERCENT = 15
    FAILED_START_PERCENT = 8
    STRONG_PERCENT = 140
    WEAK_PERCENT = 50
    ERRORS_PERCENT = 55
    END_PERCENT = 10
    WARNINGS_PERCENT = 10
    OUTLINE_PERCENT = 65
    SAMPLES_PERCENT = 20
    MORE_ERRORS_PERCENT = 45
    MORE_RELATED_PERCENT = 70
    MORE_ALARMS_PERCENT = 50
    TOP_PERCENT = 70
    CONTEXT_PERCENT = 25
    CONTEXT_COUNT = 3
    STRONG_CONTEXT_COUNT = 8
    ERROR_CONTEXT_COUNT = 3
    REPEAT_COUNT = 24
    UNUSED_DIVISOR = 10
    STRONG_SCORE = 400
    STRONG_TERM_SCORE = 60
    LEAST_SCORE = 20
    RELATED_DIVISOR = 5
    LEADING_PERCENT = 85
    RARE_COUNT = 12
    CROWD_COUNT = 3
    ROUTINE_COUNT = 16
    OUTLIER_COUNT = 30


class passage:
    NEARBY_BYTES = 160
    MOST_COUNT = 3
    PASSAGE_BYTES = 400
    BOTH_ENDS_BYTES = 300
    LINE_ENDS_BYTES = 60
    HEAD_COUNT = 6
    TAIL_COUNT = 10
