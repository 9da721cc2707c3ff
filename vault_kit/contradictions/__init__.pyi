from .page_review import AGENT_PAGES as AGENT_PAGES
from .page_review import NO_REVIEWER as NO_REVIEWER
from .page_review import Cost as Cost
from .page_review import PageReview as PageReview
from .page_review import findings_in as findings_in
