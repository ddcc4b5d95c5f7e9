import "./style.css";
import "./cast";
import "./shot_track";
