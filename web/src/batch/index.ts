/** Recipes and audits, which run as processes of their own. */
import "./batch.css";
import "./recipe_panel";
import "./audit_panel";
